import { problem } from '@bunraku/values';
import { Helper } from './helper.ts';

const IDLE_MS = 300_000;

/** A few helpers, started as they are needed, and the queries that wait for one. */
export class Lane {
  private readonly busy = new Set<Helper>();
  private readonly idle = new Map<Helper, NodeJS.Timeout>();
  private readonly waiting = new Set<() => void>();

  constructor(private readonly width: number) {}

  take(seconds: number): Promise<Helper> {
    if (this.busy.size < this.width) return Promise.resolve(this.next());
    return new Promise((resolve, reject) => {
      const serve = (): void => {
        clearTimeout(timer);
        resolve(this.next());
      };
      const timer = setTimeout(() => {
        this.waiting.delete(serve);
        reject(problem('queries-busy', `Other queries have kept this one waiting for ${seconds} seconds`));
      }, seconds * 1000);
      this.waiting.add(serve);
    });
  }

  /** One that was left in the middle of an answer is stopped. */
  giveBack(helper: Helper, finished: boolean): void {
    if (!this.busy.delete(helper)) return;
    if (finished && helper.fit) this.idle.set(helper, setTimeout(() => this.retire(helper), IDLE_MS).unref());
    else helper.stop();
    const [serve] = this.waiting;
    if (serve && this.waiting.delete(serve)) serve();
  }

  close(): void {
    for (const helper of [...this.idle.keys(), ...this.busy]) this.retire(helper);
  }

  private retire(helper: Helper): void {
    clearTimeout(this.idle.get(helper));
    this.idle.delete(helper);
    helper.stop();
  }

  /** The one that was used last, so that the others can retire. */
  private next(): Helper {
    for (const each of this.idle.keys()) if (!each.fit) this.retire(each);
    const helper = [...this.idle.keys()].at(-1) ?? new Helper();
    clearTimeout(this.idle.get(helper));
    this.idle.delete(helper);
    this.busy.add(helper);
    return helper;
  }
}
