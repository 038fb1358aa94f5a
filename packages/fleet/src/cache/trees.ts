import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { messageOf, problem } from '@bunraku/values';
import { discard, publish, remove, touch, withDraft } from './folders.ts';

const [FILES, STAMP] = ['files', 'made'];
/** `find` compares each file's path with that of every tree in its batch. */
const BATCH_SIZE = 32;

/**
 * Modules' unpacked files, by key. Work on all their files is left to `find` and `cp`, which are twice as fast as Node
 * at it and use another core.
 */
export class Trees {
  constructor(readonly folder: string) {}

  has(key: string): boolean {
    return fs.existsSync(this.noteOn(key, STAMP));
  }

  filesOf(key: string): string {
    return path.join(this.folder, key, FILES);
  }

  /** The path of a file that lasts as long as the tree does. */
  noteOn(key: string, name: string): string {
    return path.join(this.folder, key, name);
  }

  markUsed(key: string): void {
    touch(path.join(this.folder, key));
  }

  /** `fill` is given an empty folder. A tree that is there stays, unless it `isSpoilt`. */
  make(key: string, isSpoilt: boolean, fill: (folder: string) => Promise<void>): Promise<void> {
    return withDraft(this.folder, async (draft) => {
      fs.mkdirSync(path.join(draft, FILES));
      await fill(path.join(draft, FILES));
      fs.writeFileSync(path.join(draft, STAMP), '');
      if (isSpoilt) discard(path.join(this.folder, key));
      await publish(draft, path.join(this.folder, key));
    });
  }

  /** Those with a file that was written after they were made: an edit of an installed file comes through its hard link. */
  async edited(keys: readonly string[]): Promise<Set<string>> {
    const outputs = batchesOf(keys).map((batch) => {
      const tests = batch.flatMap((key) => ['-o', '-path', `${key}/*`, '-newer', `${key}/${STAMP}`]).slice(1);
      return this.run('find', [...batch.map((key) => `${key}/${FILES}`), '(', ...tests, ')', '!', '-type', 'd']);
    });
    return new Set((await Promise.all(outputs)).join('').match(/^[^/\n]+/gm));
  }

  /** Copies trees into a new folder, as hard links where the file system has them. Gives where each one's files are. */
  async copy(keys: readonly string[], folder: string): Promise<string[]> {
    const copy = (flags: string): Promise<string> => {
      remove(folder);
      fs.mkdirSync(folder);
      return this.run('cp', [flags, ...keys, path.resolve(folder)]);
    };
    await copy('-RPl').catch(() => copy('-RP'));
    return keys.map((key) => path.join(folder, key, FILES));
  }

  private async run(program: string, args: readonly string[]): Promise<string> {
    try {
      // No locale, in which matching a path is slow.
      const options = { cwd: this.folder, env: { PATH: process.env.PATH }, maxBuffer: Infinity };
      return (await promisify(execFile)(program, args, options)).stdout;
    } catch (error) {
      const reason = (error as { stderr?: string }).stderr?.split('\n')[0] || messageOf(error);
      throw problem('module-cache', `Could not use the modules in ${this.folder}: ${reason}`);
    }
  }
}

const batchesOf = (keys: readonly string[]): string[][] =>
  Array.from({ length: Math.ceil(keys.length / BATCH_SIZE) }, (_, at) =>
    keys.slice(at * BATCH_SIZE, (at + 1) * BATCH_SIZE),
  );
