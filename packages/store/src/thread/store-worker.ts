// The entry of the thread behind `openStoreThread`.
import { once } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { settleError } from '@bunraku/values';
import { openStore, type Store } from '../store.ts';
import { OPENING, STOP, type StoreCall, type StoreMessage } from './messages.ts';

type Methods = Record<string, (...args: readonly unknown[]) => Promise<unknown>>;

const send = (message: StoreMessage): void => parentPort!.postMessage(message);

async function reply(id: number, work: () => Promise<unknown>): Promise<void> {
  try {
    send({ id, outcome: { result: await work() } });
  } catch (error) {
    send({ id, outcome: settleError(error) });
  }
}

function perform(store: Store, { part, method, args }: StoreCall): Promise<unknown> {
  const owner = typeof part === 'object' ? store.fleet(part.staleAfter) : part ? store[part as keyof Store] : store;
  return (owner as unknown as Methods)[method]!(...args);
}

// In a worker, this ends only the thread.
parentPort!.on('message', (message) => message === STOP && process.exit());

void reply(OPENING, async () => {
  const [setting] = (await once(parentPort!, 'message')) as [string];
  const store = await openStore(setting, {
    progress: (...progress) => send({ progress }),
    warn: (warning) => send({ warning }),
  });
  parentPort!.on('message', (call: StoreCall) => void reply(call.id, () => perform(store, call)));
});
