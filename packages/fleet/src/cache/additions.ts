import fs from 'node:fs';
import path from 'node:path';
import { flush } from './flush.ts';
import { draftIn, giveName, publish, remove } from './folders.ts';

/** The most work that a kill can waste. Later additions are slow to come, so that a flush for each is no burden. */
const GATHERING_MS = 2000;

/** The folders that one job adds to the cache. A flush costs as much as a small module, so those that come quickly share one. */
export class Additions {
  /** Drafts that are whole, by the folder that each is to become. */
  private readonly waiting = new Map<string, string>();
  private gathersUntil = 0;
  private flushing: Promise<unknown> | undefined;

  /** Where this job finds a folder. */
  placeOf(folder: string): string {
    return this.waiting.get(folder) ?? folder;
  }

  /** `fill` is given an empty folder. */
  async add<Result>(folder: string, fill: (draft: string) => Promise<Result>): Promise<Result> {
    const draft = draftIn(path.dirname(folder));
    fs.mkdirSync(draft);
    try {
      const result = await fill(draft);
      if (Date.now() < this.gathersUntil) {
        this.waiting.set(folder, draft);
        this.flushing = undefined;
      } else await publish(draft, folder);
      return result;
    } finally {
      if (this.placeOf(folder) !== draft) remove(draft);
    }
  }

  /** What `work` adds may not have its name until that has ended, well or badly. It must leave nothing running. */
  async gather<Result>(work: () => Promise<Result>): Promise<Result> {
    this.gathersUntil = Date.now() + GATHERING_MS;
    try {
      return await work();
    } finally {
      this.gathersUntil = 0;
      this.beginFlush();
      // After a failure the drafts go on waiting, for the next try.
      await this.flushing?.finally(() => (this.flushing = undefined));
      for (const [folder, draft] of this.waiting) {
        giveName(draft, folder);
        remove(draft);
      }
      this.waiting.clear();
    }
  }

  /** Has the disk write what is waiting, while the work goes on. */
  beginFlush(): void {
    const parents = new Set(Array.from(this.waiting.keys(), (folder) => path.dirname(folder)));
    this.flushing ??= Promise.all(Array.from(parents, flush));
    // `gather` reports it.
    this.flushing.catch(() => undefined);
  }
}
