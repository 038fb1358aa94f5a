/** Lets a fixed number of tasks run at once; the rest wait their turn. */
export class Slots {
  private readonly queue = new Set<() => void>();
  private running = 0;

  constructor(private readonly size: number) {}

  /** The tasks that are running or waiting. */
  get load(): number {
    return this.running + this.queue.size;
  }

  /** A task whose `signal` is aborted while it waits leaves the queue and never runs. */
  async run<Result>(task: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted();
    if (this.running < this.size) this.running++;
    else await this.turn(signal);
    try {
      return await task();
    } finally {
      const [next] = this.queue;
      if (next && this.queue.delete(next)) next();
      else this.running--;
    }
  }

  private turn(signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      this.queue.add(resolve);
      signal?.addEventListener('abort', () => this.queue.delete(resolve) && reject(signal.reason), { once: true });
    });
  }
}
