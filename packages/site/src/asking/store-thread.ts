import { Worker } from 'node:worker_threads';
import { problem } from '@bunraku/values';
import { askAcross, createBridge, type BridgeEnd } from '../pool/bridge.ts';
import type { Question } from './questions.ts';

export interface StoreThreadData {
  readonly database: string;
  readonly bridge: BridgeEnd;
}

const ANSWER_TIMEOUT_MS = 150_000;

/** Answers a compile on the main thread. It starts with the first question, so one that asks nothing costs nothing. */
export class StoreThread {
  private running: { worker: Worker; bridge: BridgeEnd } | undefined;

  constructor(private readonly database: string) {}

  ask(question: Question): unknown {
    const answer = askAcross((this.running ??= this.start()).bridge, question, ANSWER_TIMEOUT_MS);
    if (answer !== undefined) return answer;
    void this.close();
    throw problem('store-unavailable', `The store did not answer within ${ANSWER_TIMEOUT_MS / 1000} seconds`);
  }

  async close(): Promise<void> {
    const worker = this.running?.worker;
    this.running = undefined;
    await worker?.terminate();
  }

  private start(): NonNullable<StoreThread['running']> {
    const [bridge, far] = createBridge();
    const worker = new Worker(new URL('answer-worker.js', import.meta.url), {
      workerData: { database: this.database, bridge: far } satisfies StoreThreadData,
      transferList: [far.port],
    });
    worker.unref();
    return { worker, bridge };
  }
}
