import fs from 'node:fs';
import path from 'node:path';
import type { Additions } from './additions.ts';
import { flush } from './flush.ts';
import { giveName, remove, setAside, touch, withDraft } from './folders.ts';
import { runTool } from './tools.ts';

const STAMP = 'made';
/** `find` compares each file's path with that of every tree in its batch. */
const BATCH_SIZE = 32;

type Fill = (folder: string) => Promise<void>;

async function write(draft: string, key: string, fill: Fill): Promise<void> {
  fs.mkdirSync(path.join(draft, key));
  await fill(path.join(draft, key));
  fs.writeFileSync(path.join(draft, STAMP), '');
}

/** Modules' unpacked files, by key. */
export class Trees {
  constructor(
    readonly folder: string,
    private readonly additions: Additions,
  ) {}

  has(key: string): boolean {
    return fs.existsSync(this.noteOn(key, STAMP));
  }

  /** Named by the key again, so that one `cp` can put many side by side. */
  filesOf(key: string): string {
    return path.join(this.placeOf(key), key);
  }

  /** The path of a file that lasts as long as the tree does. */
  noteOn(key: string, name: string): string {
    return path.join(this.placeOf(key), name);
  }

  markUsed(key: string): void {
    touch(this.placeOf(key));
  }

  /** `fill` is given an empty folder. A tree that is there stays. */
  make(key: string, fill: Fill): Promise<void> {
    return this.additions.add(path.join(this.folder, key), (draft) => write(draft, key, fill));
  }

  /** Others may be reading the edited tree, so it gives way only at the last moment, and a later sweep removes it. */
  mend(key: string, fill: Fill): Promise<void> {
    const tree = path.join(this.folder, key);
    return withDraft(this.folder, async (draft) => {
      await write(draft, key, fill);
      await flush(this.folder);
      // Another process may have mended it meanwhile.
      if (this.has(key) && (await this.edited([key])).size > 0) touch(setAside(tree));
      giveName(draft, tree);
    });
  }

  /** Those with a file that was written after they were made: an edit of an installed file comes through its hard link. */
  async edited(keys: readonly string[]): Promise<Set<string>> {
    const outputs = batchesOf(keys).map((batch) => {
      const tests = batch.flatMap((key) => ['-o', '-path', `${key}/*`, '-newer', `${key}/${STAMP}`]).slice(1);
      return this.run('find', ...batch.map((key) => `${key}/${key}`), '(', ...tests, ')', '!', '-type', 'd');
    });
    return new Set((await Promise.all(outputs)).join('').match(/^[^/\n]+/gm));
  }

  /** Copies trees into a new folder, as hard links where the file system has them. Gives where each one's files are. */
  async copy(keys: readonly string[], folder: string): Promise<string[]> {
    const sources = keys.map((key) => path.relative(this.folder, this.filesOf(key)));
    const copy = (flags: string): Promise<string> => {
      remove(folder);
      fs.mkdirSync(folder);
      return this.run('cp', flags, ...sources, path.resolve(folder));
    };
    await copy('-RPl').catch(() => copy('-RP'));
    return keys.map((key) => path.join(folder, key));
  }

  private placeOf(key: string): string {
    return this.additions.placeOf(path.join(this.folder, key));
  }

  private run(...command: string[]): Promise<string> {
    return runTool(`use the modules in ${this.folder}`, command, this.folder);
  }
}

const batchesOf = (keys: readonly string[]): string[][] =>
  Array.from({ length: Math.ceil(keys.length / BATCH_SIZE) }, (_, at) =>
    keys.slice(at * BATCH_SIZE, (at + 1) * BATCH_SIZE),
  );
