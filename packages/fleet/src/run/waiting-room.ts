import { LONGEST_WAIT_SECONDS } from '@bunraku/catalog';
import type { Store } from '@bunraku/store';

interface Waiter {
  readonly until: number;
  readonly release: () => void;
}

/**
 * The agents that wait at one server. It only tells them to ask for an order, so that a connection whose agent is long
 * gone swallows none.
 */
export class WaitingRoom {
  private readonly waiting = new Map<string, Waiter>();
  private isClosed = false;

  constructor(private readonly store: Store) {}

  get size(): number {
    return this.waiting.size;
  }

  /** `release` is called when the node may have an order, or has waited long enough. Gives what to call if it leaves. */
  admit(node: string, release: () => void): () => void {
    // Spread, so that agents which came together after a restart do not go on coming together.
    const waiter = { release, until: performance.now() + LONGEST_WAIT_SECONDS * 1000 * (0.5 + Math.random() / 2) };
    const earlier = this.waiting.get(node);
    // Not at once: two machines with one certificate would turn each other out without end.
    if (earlier) setTimeout(earlier.release, earlier.until - performance.now()).unref();
    this.waiting.set(node, waiter);
    if (this.isClosed) this.release(node);
    return () => this.waiting.get(node) === waiter && this.waiting.delete(node);
  }

  /** To be called several times a second. */
  async call(): Promise<void> {
    const now = performance.now();
    for (const [node, { until }] of this.waiting) if (until <= now) this.release(node);
    if (this.waiting.size === 0) return;
    for (const { nodes, room } of await this.store.orders.offers()) {
      for (const node of nodes.filter((name) => this.waiting.has(name)).slice(0, room)) this.release(node);
    }
  }

  close(): void {
    this.isClosed = true;
    for (const node of this.waiting.keys()) this.release(node);
  }

  private release(node: string): void {
    this.waiting.get(node)?.release();
    this.waiting.delete(node);
  }
}
