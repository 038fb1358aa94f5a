import type { FileState, FolderEntry, Host } from './host.ts';

/** Makes something immutable out of the file at `path`. It is also the cache's key, so define it once. */
export type FileReader<Content> = (path: string, host: Host) => Content;

interface Entry {
  readonly state: FileState | undefined;
  checkedInRound: number;
  readonly contents: Map<FileReader<unknown>, unknown>;
}

const SWEEP_EVERY_ROUNDS = 1000;

const readFolder: FileReader<readonly FolderEntry[]> = (folder, host) => host.list(folder);

/** What was made of files, kept between compiles. In each round a file is checked once, on first use. */
export class FileCache {
  round = 0;
  /** Told of every path that is asked about, whether the answer is kept here or not. A listing ends with a slash. */
  onUse: ((path: string) => void) | undefined = undefined;

  private readonly entries = new Map<string, Entry>();

  constructor(readonly host: Host) {}

  beginRound(): void {
    if (++this.round % SWEEP_EVERY_ROUNDS !== 0) return;
    for (const [path, entry] of this.entries) {
      if (entry.checkedInRound < this.round - SWEEP_EVERY_ROUNDS) this.entries.delete(path);
    }
  }

  /** Undefined when nothing is there. */
  fingerprint(path: string): string | undefined {
    return this.entry(path).state?.fingerprint;
  }

  isFile(path: string): boolean {
    const { state } = this.entry(path);
    return state !== undefined && state.kind !== 'directory';
  }

  isDirectory(path: string): boolean {
    return this.entry(path).state?.kind === 'directory';
  }

  /** None when there is no such folder. */
  list(folder: string): readonly FolderEntry[] {
    this.onUse?.(`${folder}/`);
    return this.isDirectory(folder) ? this.read(folder, readFolder)! : [];
  }

  names(folder: string): string[] {
    return this.list(folder).map(({ name }) => name);
  }

  /** Undefined when nothing is at `path`. */
  read<Content>(path: string, reader: FileReader<Content>): Content | undefined {
    const { state, contents } = this.entry(path);
    if (state === undefined) return undefined;
    if (!contents.has(reader)) contents.set(reader, reader(path, this.host));
    return contents.get(reader) as Content;
  }

  private entry(path: string): Entry {
    this.onUse?.(path);
    const known = this.entries.get(path);
    if (known?.checkedInRound === this.round) return known;
    const state = this.host.stat(path);
    if (known && known.state?.fingerprint === state?.fingerprint) {
      known.checkedInRound = this.round;
      return known;
    }
    const entry: Entry = { state, checkedInRound: this.round, contents: new Map() };
    this.entries.set(path, entry);
    return entry;
  }
}
