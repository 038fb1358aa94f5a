import { Worker } from 'node:worker_threads';
import { problem, settleError, type Settled } from '@bunraku/values';
import { answerAcross, createBridge } from './bridge.ts';
import { MIB, residentBytes, type HeapProbe } from './memory.ts';
import type { WorkerData, WorkerMessage } from './messages.ts';

const WATCH_EVERY_MS = 50;
/** V8's limit is only a last resort, kept above anything that can be allocated between two looks. */
const HEAP_MARGIN_MIB = 2048;
/** A third of it takes all that a large compile allocates. */
const YOUNG_GENERATION_MIB = 48;
const STACK_MIB = 16;
/** The compiler stops itself at the time limit, and can say where. The worker is ended only if it does not. */
const TIMEOUT_GRACE_MS = 2000;

export interface WorkerOptions {
  readonly script: URL;
  readonly settings: unknown;
  /** For each job; 0 for no limit. */
  readonly timeoutSeconds: number;
  /** For the worker's heap and its child processes together. */
  readonly memoryMiB: number;
  /** Spends memory to save time: the young generation is twice as large, and nothing is collected between jobs. */
  readonly isHasty?: boolean | undefined;
}

/** Answers what a job asks while it runs. */
export type Answerer<Question> = (question: Question) => Promise<unknown>;

let started = 0;

/** One thread, which does one job at a time and is ended, with its child processes, if a job passes a limit. */
export class PoolWorker<Job, Result, Question> {
  alive = true;

  private readonly name = `compile-${++started}`;
  /** As last measured during the job in progress. */
  private heapBytes = 0;
  private readonly thread: Worker;
  private readonly exited: Promise<void>;
  private readonly children = new Set<number>();
  /** The time that the thread takes to start is not held against its first job. */
  private readyAt = Infinity;
  private answer: Answerer<Question> | undefined;
  private finish: ((outcome: Settled<Result>) => void) | undefined;

  constructor(
    private readonly options: WorkerOptions,
    private readonly probe: HeapProbe,
  ) {
    const [bridge, far] = createBridge();
    this.thread = new Worker(options.script, {
      name: this.name,
      workerData: { settings: options.settings, bridge: far, isHasty: options.isHasty } satisfies WorkerData<unknown>,
      transferList: [far.port],
      resourceLimits: {
        maxOldGenerationSizeMb: options.memoryMiB + HEAP_MARGIN_MIB,
        maxYoungGenerationSizeMb: YOUNG_GENERATION_MIB * (options.isHasty ? 2 : 1),
        stackSizeMb: STACK_MIB,
      },
    });
    answerAcross(bridge, (question: Question) => this.answer!(question));
    this.thread.on('message', (message: WorkerMessage<Result>) => this.receive(message));
    this.thread.on('error', (error) => void this.end(error));
    this.exited = new Promise((resolve) => {
      this.thread.once('exit', () => {
        void this.end(new Error('The worker stopped unexpectedly'));
        resolve();
      });
    });
  }

  run(job: Job, answer: Answerer<Question>): Promise<Settled<Result>> {
    this.answer = answer;
    this.heapBytes = 0;
    const startedAt = performance.now();
    const elapsedMs = (): number => performance.now() - Math.max(startedAt, this.readyAt);
    const watch = setInterval(() => this.enforceLimits(elapsedMs()), WATCH_EVERY_MS);
    return new Promise((resolve) => {
      this.finish = (outcome) => {
        clearInterval(watch);
        this.finish = this.answer = undefined;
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

  private receive(message: WorkerMessage<Result>): void {
    if (message.kind === 'ready') {
      this.readyAt = performance.now();
    } else if (message.kind === 'done') {
      this.finish?.(message.outcome);
    } else if (message.kind === 'child-stopped') {
      this.children.delete(message.child.pid);
    } else {
      this.children.add(message.child.pid);
      if (!this.alive) this.killChildren();
    }
  }

  private enforceLimits(elapsedMs: number): void {
    const { timeoutSeconds, memoryMiB } = this.options;
    if (timeoutSeconds > 0 && elapsedMs > timeoutSeconds * 1000 + TIMEOUT_GRACE_MS) {
      const message = `The compile was ended after ${Math.round(elapsedMs / 1000)} seconds`;
      const hint = 'Look for a regular expression that backtracks. The limit is compile_timeout.';
      void this.end(problem('compile-timeout', message, { hint }));
      return;
    }
    let allowance = memoryMiB * MIB;
    for (const pid of this.children) allowance -= residentBytes(pid);
    // No heap is larger than the whole process, which spares an ordinary compile the measurement.
    if (process.memoryUsage.rss() <= allowance) return;
    const { finish } = this;
    this.probe.measure(this.thread, this.name, (bytes) => {
      if (this.finish === finish) this.heapBytes = bytes;
    });
    if (this.heapBytes > allowance) {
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
