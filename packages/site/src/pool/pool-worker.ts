import { MessageChannel, Worker } from 'node:worker_threads';
import { problem } from '@bunraku/values';
import { limitHeapGrowth, MIB, residentBytes, type HeapProbe } from './memory.ts';
import { settleError, type Settled, type WorkerData, type WorkerMessage } from './messages.ts';

const WATCH_EVERY_MS = 50;
/** V8's limit is only a last resort, kept above anything that can be allocated between two looks. */
const HEAP_MARGIN_MIB = 2048;
const YOUNG_GENERATION_MIB = 24;
const STACK_MIB = 16;

export interface WorkerOptions<Question, Answer> {
  readonly script: URL;
  readonly settings: unknown;
  /** 0 for no limit. */
  readonly timeoutMs: number;
  /** For the worker's heap and its child processes together. */
  readonly memoryMiB: number;
  answer(question: Question): Promise<Answer>;
}

let started = 0;

/** One thread, which does one job at a time and is ended, with its child processes, if a job passes a limit. */
export class PoolWorker<Job, Result, Question, Answer> {
  alive = true;

  private readonly name = `compile-${++started}`;
  private readonly thread: Worker;
  private readonly exited: Promise<void>;
  private readonly children = new Set<number>();
  /** The time that the thread takes to start is not held against its first job. */
  private readyAt = Infinity;
  private finish: ((outcome: Settled<Result>) => void) | undefined;

  constructor(
    private readonly options: WorkerOptions<Question, Answer>,
    private readonly probe: HeapProbe,
  ) {
    const { port1: replies, port2: answers } = new MessageChannel();
    const answered = new Int32Array(new SharedArrayBuffer(4));
    this.thread = new Worker(options.script, {
      name: this.name,
      workerData: { settings: options.settings, answers, answered } satisfies WorkerData<unknown>,
      transferList: [answers],
      resourceLimits: {
        maxOldGenerationSizeMb: options.memoryMiB + HEAP_MARGIN_MIB,
        maxYoungGenerationSizeMb: YOUNG_GENERATION_MIB,
        stackSizeMb: STACK_MIB,
      },
    });
    const reply = (outcome: Settled<Answer>): void => {
      replies.postMessage(outcome);
      Atomics.store(answered, 0, 1);
      Atomics.notify(answered, 0);
    };
    this.thread.on('message', (message: WorkerMessage<Result, Question>) => this.receive(message, reply));
    this.thread.on('error', (error) => void this.end(error));
    this.exited = new Promise((resolve) => {
      this.thread.once('exit', () => {
        void this.end(new Error('The worker stopped unexpectedly'));
        resolve();
      });
    });
  }

  run(job: Job): Promise<Settled<Result>> {
    const startedAt = performance.now();
    const elapsedMs = (): number => performance.now() - Math.max(startedAt, this.readyAt);
    const watch = setInterval(() => this.enforceLimits(elapsedMs()), WATCH_EVERY_MS);
    return new Promise((resolve) => {
      this.finish = (outcome) => {
        clearInterval(watch);
        this.probe.forget(this.name);
        this.finish = undefined;
        resolve(outcome);
      };
      this.thread.postMessage(job);
    });
  }

  /** `reason` is what a job in progress fails with. */
  end(reason: unknown): Promise<void> {
    this.alive = false;
    this.finish?.(settleError(reason));
    void this.thread.terminate();
    // Terminating cannot interrupt a thread that is blocked reading from a child; the child's death does.
    this.killChildren();
    return this.exited;
  }

  private receive(message: WorkerMessage<Result, Question>, reply: (outcome: Settled<Answer>) => void): void {
    if (message.kind === 'ready') {
      this.readyAt = performance.now();
      limitHeapGrowth();
    } else if (message.kind === 'done') {
      this.finish?.(message.outcome);
    } else if (message.kind === 'question') {
      void this.options
        .answer(message.question)
        .then((result) => ({ result }), settleError)
        .then(reply);
    } else if (message.kind === 'child-stopped') {
      this.children.delete(message.child.pid);
    } else {
      this.children.add(message.child.pid);
      if (!this.alive) this.killChildren();
    }
  }

  private enforceLimits(elapsedMs: number): void {
    const { timeoutMs, memoryMiB } = this.options;
    if (timeoutMs > 0 && elapsedMs > timeoutMs) {
      const message = `The compile was ended after ${Math.round(elapsedMs / 1000)} seconds`;
      const hint = 'Look for a regular expression that backtracks. The limit is compile_timeout.';
      void this.end(problem('compile-timeout', message, { hint }));
      return;
    }
    let allowance = memoryMiB * MIB;
    for (const pid of this.children) allowance -= residentBytes(pid);
    // No heap is larger than the whole process, which spares an ordinary compile the measurement.
    if (process.memoryUsage.rss() > allowance && this.probe.sample(this.name) > allowance) {
      const message = `The compile was ended for using more than ${memoryMiB} MiB of memory`;
      void this.end(problem('compile-memory', message, { hint: 'The limit is compile_memory.' }));
    }
  }

  private killChildren(): void {
    for (const pid of this.children) {
      try {
        process.kill(-pid, 'SIGKILL');
      } catch {
        // It has already gone.
      }
    }
    this.children.clear();
  }
}
