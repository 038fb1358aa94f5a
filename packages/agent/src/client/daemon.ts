import { setTimeout as sleep } from 'node:timers/promises';

/** Node's timers hold no more than this. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface Schedule {
  readonly intervalSeconds: number;
  /** The first run is put off by a random time up to this, which spreads a fleet over the interval. */
  readonly splaySeconds: number;
}

/** Resolves early, without an error, when `signal` is aborted. */
export async function pause(seconds: number, signal?: AbortSignal): Promise<void> {
  await sleep(Math.min(MAX_TIMER_MS, Math.max(0, seconds * 1000)), undefined, { signal }).catch(() => {});
}

/** Calls `run` at a steady interval, counted from start to start. */
export class Daemon {
  private wake = new AbortController();
  private stopped = false;

  constructor(
    private readonly schedule: Schedule,
    private readonly run: () => Promise<void>,
  ) {}

  /** Resolves after `stop`, once any run in progress has ended. */
  async serve(): Promise<void> {
    let delay = Math.random() * this.schedule.splaySeconds;
    for (;;) {
      await pause(delay, this.wake.signal);
      if (this.stopped) return;
      this.wake = new AbortController();
      const startedAt = performance.now();
      await this.run();
      delay = this.schedule.intervalSeconds - (performance.now() - startedAt) / 1000;
    }
  }

  /** During a run, another follows it at once. */
  runNow(): void {
    this.wake.abort();
  }

  stop(): void {
    this.stopped = true;
    this.wake.abort();
  }
}
