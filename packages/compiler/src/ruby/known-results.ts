/**
 * What pure templates and functions answered before. A round trip costs more than most of them do, and a fleet
 * gives them the same input again and again.
 */
import { plainDataKey } from '@bunraku/ruby';
import type { Value } from '@bunraku/values';
import { mapLeaves } from './crossing.ts';
import type { Child } from './host.ts';

/** Of keys and results, in each of the two generations. */
const GENERATION_BYTES = 2 * 2 ** 20;
const MAX_ENTRY_BYTES = GENERATION_BYTES / 16;
const OVERHEAD_BYTES = 100;

/** A function's name, or the number of a template. */
export type CodeId = string | number;

interface Entry {
  readonly result: Value;
  readonly bytes: number;
}

export class KnownResults {
  /** Null for code that has run once: only code that runs again is worth examining. */
  readonly purity = new Map<CodeId, boolean | null>();

  private recent = new Map<string, Entry>();
  private older = new Map<string, Entry>();
  private bytes = 0;

  /** A copy: `to_yaml` writes an array or hash that it meets twice as an alias. */
  get(key: string): Value | undefined {
    const recent = this.recent.get(key);
    const entry = recent ?? this.older.get(key);
    if (entry && !recent) this.keep(key, entry);
    return entry && mapLeaves(entry.result, (leaf) => leaf);
  }

  /** A result that is more than plain data belongs to one compile, and is not kept. */
  set(key: string, result: Value): void {
    const bytes = OVERHEAD_BYTES + key.length + (plainDataKey(result)?.length ?? Infinity);
    if (bytes <= MAX_ENTRY_BYTES) this.keep(key, { result, bytes });
  }

  clear(): void {
    for (const map of [this.purity, this.recent, this.older]) map.clear();
  }

  private keep(key: string, entry: Entry): void {
    if ((this.bytes += entry.bytes) > GENERATION_BYTES) {
      [this.older, this.recent, this.bytes] = [this.recent, new Map(), entry.bytes];
    }
    this.recent.set(key, entry);
  }
}

const createKnownResults = (): KnownResults => new KnownResults();

export const knownResultsOf = (child: Child): KnownResults => child.remembered(createKnownResults);
