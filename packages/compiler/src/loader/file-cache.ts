import fs from 'node:fs';
import { messageOf, problem } from '@bunraku/values';

/** Changes whenever a file's content, or a folder's list of names, does. Undefined when nothing is there. */
export function fingerprint(path: string): string | undefined {
  try {
    const stat = fs.statSync(path, { throwIfNoEntry: false });
    return stat && `${stat.isDirectory() ? 'd' : 'f'}${stat.ino}:${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}`;
  } catch (error) {
    // A folder that cannot be searched is not the same as a missing file, and must not pass for one.
    if (['ENOTDIR', 'ENAMETOOLONG'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw problem('unreadable-file', `Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** Makes something immutable out of the file at `path`. It is also the cache's key, so define it once. */
export type FileReader<Content> = (path: string) => Content;

interface Entry {
  fingerprint: string | undefined;
  checkedInRound: number;
  readonly contents: Map<FileReader<unknown>, unknown>;
}

const SWEEP_EVERY_ROUNDS = 1000;

/** What was made of files, kept between compiles. In each round a file is checked once, on first use. */
export class FileCache {
  round = 0;

  private readonly entries = new Map<string, Entry>();

  beginRound(): void {
    if (++this.round % SWEEP_EVERY_ROUNDS !== 0) return;
    for (const [path, entry] of this.entries) {
      if (entry.checkedInRound < this.round - SWEEP_EVERY_ROUNDS) this.entries.delete(path);
    }
  }

  fingerprint(path: string): string | undefined {
    return this.entry(path).fingerprint;
  }

  isFile(path: string): boolean {
    return this.fingerprint(path)?.[0] === 'f';
  }

  isDirectory(path: string): boolean {
    return this.fingerprint(path)?.[0] === 'd';
  }

  /** Undefined when nothing is at `path`. */
  read<Content>(path: string, reader: FileReader<Content>): Content | undefined {
    const { fingerprint: found, contents } = this.entry(path);
    if (found === undefined) return undefined;
    if (!contents.has(reader)) contents.set(reader, reader(path));
    return contents.get(reader) as Content;
  }

  private entry(path: string): Entry {
    const known = this.entries.get(path);
    if (known?.checkedInRound === this.round) return known;
    const current = fingerprint(path);
    if (known && known.fingerprint === current) {
      known.checkedInRound = this.round;
      return known;
    }
    const entry: Entry = { fingerprint: current, checkedInRound: this.round, contents: new Map() };
    this.entries.set(path, entry);
    return entry;
  }
}
