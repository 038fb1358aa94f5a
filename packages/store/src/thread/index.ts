import { Worker } from 'node:worker_threads';
import { messageOf, problem, unsettle, type Settled } from '@bunraku/values';
import { parseLocation } from '../location.ts';
import type { Publication } from '../nodes.ts';
import type { UpgradeWatcher } from '../progress.ts';
import { Queries } from '../query/queries.ts';
import type { Store } from '../store.ts';
import { OPENING, STOP, type StoreCall, type StoreMessage } from './messages.ts';

/** Its garbage is short-lived, and a larger nursery would only add to the server's memory. */
const NURSERY_MIB = 8;

export { QUERY_SECONDS } from '../query/queries.ts';

/** It loads its code, and touches no store until it is told which. */
export const startStoreThread = (): Worker =>
  new Worker(new URL('store-worker.cjs', import.meta.url), {
    resourceLimits: { maxYoungGenerationSizeMb: NURSERY_MIB },
  });

/** It ends itself between two steps. `terminate` could catch it inside libsql, which then aborts the process. */
export async function stopStoreThread(worker: Worker): Promise<void> {
  if (worker.threadId === -1) return;
  worker.postMessage(STOP);
  await new Promise((resolve) => worker.once('exit', resolve));
}

/** One life of the thread. */
class Link {
  readonly opened: Promise<unknown>;
  hasEnded = false;
  private readonly waiting = new Map<number, (outcome: Settled<unknown>) => void>();
  private lastId = OPENING;

  constructor(
    setting: string,
    { progress, warn }: UpgradeWatcher,
    private readonly worker = startStoreThread(),
  ) {
    this.worker.postMessage(setting);
    this.worker.on('message', (message: StoreMessage) => {
      if ('progress' in message) progress?.(...message.progress);
      else if ('warning' in message) warn?.(message.warning);
      else this.waiting.get(message.id)?.(message.outcome);
    });
    this.worker.on('error', (error) => this.end(messageOf(error)));
    this.worker.on('exit', () => this.end('it was closed'));
    this.opened = this.replyTo(OPENING);
  }

  async call(call: Omit<StoreCall, 'id'>): Promise<unknown> {
    await this.opened;
    if (this.hasEnded) throw problem('store-unavailable', "The store's thread has ended");
    const { transfer } = (call.args[0] ?? {}) as Pick<Publication, 'transfer'>;
    this.worker.postMessage({ ...call, id: ++this.lastId } satisfies StoreCall, transfer);
    const result = await this.replyTo(this.lastId);
    // A Buffer arrives as bare bytes.
    return result instanceof Uint8Array ? Buffer.from(result.buffer, result.byteOffset, result.length) : result;
  }

  async close(): Promise<void> {
    try {
      if (!this.hasEnded) await this.call({ part: undefined, method: 'close', args: [] });
    } finally {
      await stopStoreThread(this.worker);
    }
  }

  private async replyTo(id: number): Promise<unknown> {
    const outcome = await new Promise<Settled<unknown>>((resolve) => this.waiting.set(id, resolve));
    this.waiting.delete(id);
    return unsettle(outcome);
  }

  private end(reason: string): void {
    this.hasEnded = true;
    const { diagnostic } = problem('store-unavailable', `The store's thread has ended: ${reason}`);
    for (const resolve of this.waiting.values()) resolve({ diagnostic });
  }
}

/**
 * The store on a thread of its own, where its statements, its parsing and its waits hold up nothing else.
 * If that thread dies, the calls in progress fail and the next one starts another.
 */
export async function openStoreThread(setting: string, watcher: UpgradeWatcher = {}, thread?: Worker): Promise<Store> {
  const location = parseLocation(setting);
  let link = new Link(setting, watcher, thread);
  let isClosed = false;
  await link.opened;

  const caller =
    (part: StoreCall['part'], method: string) =>
    (...args: unknown[]): Promise<unknown> => {
      if (link.hasEnded && !isClosed) link = new Link(setting, watcher);
      return link.call({ part, method, args });
    };
  const queries = new Queries(location);
  const local: Partial<Record<keyof Store | 'then', unknown>> = {
    // Or the store would be taken for a promise.
    ['then' as const]: undefined,
    location,
    now: Date.now,
    fleet: (staleAfter: number) => new Proxy({}, { get: (_fleet, method: string) => caller({ staleAfter }, method) }),
    queries,
    close() {
      isClosed = true;
      queries.close();
      return link.close();
    },
  };
  // Any other name is both a method of the store and a part with methods of its own.
  const member = (name: string): unknown =>
    new Proxy(caller(undefined, name), { get: (_part, method: string) => caller(name, method) });
  return new Proxy(local, { get: (own, name: keyof Store) => (name in own ? own[name] : member(name)) }) as Store;
}
