import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@bunraku/values';
import type { Logger } from 'pino';

/** Work that a server repeats in the background. A failure is logged once, and again when it has passed. */
export class Chores {
  private readonly stopping = new AbortController();

  constructor(private readonly log: Logger) {}

  repeat(
    chore: string,
    { everyMs, firstMs = everyMs }: { everyMs: number; firstMs?: number },
    work: () => Promise<void>,
  ): void {
    const { signal } = this.stopping;
    const loop = async (): Promise<void> => {
      let failing = false;
      for (let delay = firstMs; await sleep(delay, true, { signal }).catch(() => false); delay = everyMs) {
        try {
          await work();
          if (failing) this.log.info({ chore }, 'working again');
          failing = false;
        } catch (error) {
          if (!failing && !signal.aborted) this.log.error({ chore }, messageOf(error));
          failing = true;
        }
      }
    };
    void loop();
  }

  stop(): void {
    this.stopping.abort();
  }
}
