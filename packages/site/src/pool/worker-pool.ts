import { problem, unsettle } from '@bunraku/values';
import { HeapProbe } from './memory.ts';
import { PoolWorker, type Answerer, type WorkerOptions } from './pool-worker.ts';
import { Slots } from './slots.ts';

const RETIRE_AFTER_IDLE_MS = 10 * 60_000;

export interface PoolOptions extends WorkerOptions {
  readonly size: number;
}

/** Threads that are started when there is work for them. One is always kept, with its parsed code. */
export class WorkerPool<Job, Result, Question> {
  private readonly slots: Slots;
  private readonly probe = new HeapProbe();
  private readonly workers = new Set<PoolWorker<Job, Result, Question>>();
  /** The most recently used is last and is used first, so that under a light load the others retire. */
  private readonly idle: { worker: PoolWorker<Job, Result, Question>; retirement: NodeJS.Timeout }[] = [];
  private closed = false;

  constructor(private readonly options: PoolOptions) {
    this.slots = new Slots(options.size);
    this.rest(this.start());
  }

  get size(): number {
    return this.workers.size;
  }

  get busy(): number {
    return this.workers.size - this.idle.length;
  }

  run(job: Job, answer: Answerer<Question>): Promise<Result> {
    return this.slots.run(async () => {
      if (this.closed) throw problem('stopping', 'The server is stopping');
      const worker = this.take();
      const outcome = await worker.run(job, answer);
      if (worker.alive) this.rest(worker);
      else this.workers.delete(worker);
      return unsettle(outcome);
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.probe.close();
    await Promise.all(Array.from(this.workers, (worker) => worker.end(problem('stopping', 'The server is stopping'))));
  }

  private start(): PoolWorker<Job, Result, Question> {
    const worker = new PoolWorker<Job, Result, Question>(this.options, this.probe);
    this.workers.add(worker);
    return worker;
  }

  private take(): PoolWorker<Job, Result, Question> {
    for (let entry = this.idle.pop(); entry; entry = this.idle.pop()) {
      clearTimeout(entry.retirement);
      if (entry.worker.alive) return entry.worker;
      this.workers.delete(entry.worker);
    }
    return this.start();
  }

  private rest(worker: PoolWorker<Job, Result, Question>): void {
    const retirement = setTimeout(() => {
      if (this.workers.size === 1) return;
      this.idle.splice(this.idle.indexOf(entry), 1);
      this.workers.delete(worker);
      void worker.end(undefined);
    }, RETIRE_AFTER_IDLE_MS).unref();
    const entry = { worker, retirement };
    this.idle.push(entry);
  }
}
