import fs from 'node:fs';
import path from 'node:path';
import { encodeAttributes } from '../journal/format.ts';
import type { Attributes } from '../providers/provider.ts';
import { commandOutput } from '../system/command.ts';

/** Copies of what a rollback overwrites although it may not be the run's work. They outlast the journal. */
export class Overwritten {
  private folder: string | undefined;

  constructor(
    private readonly statedir: string,
    private readonly run: number,
  ) {}

  /** Returns where the copy is. */
  async keepPath(file: string): Promise<string> {
    const copy = this.placeFor(file);
    await commandOutput(['cp', '-a', '--', file, copy]);
    await commandOutput(['sync', '-f', '--', this.folder!]);
    return copy;
  }

  keepValues(name: string, values: Attributes): string {
    const copy = this.placeFor(`${encodeURIComponent(name).slice(0, 200)}.json`);
    fs.writeFileSync(copy, `${encodeAttributes(values)}\n`, { flush: true });
    return copy;
  }

  private placeFor(name: string): string {
    const all = path.join(this.statedir, 'overwritten');
    fs.mkdirSync(all, { recursive: true, mode: 0o700 });
    this.folder ??= fs.mkdtempSync(path.join(all, `${this.run}-`));
    let place = path.join(this.folder, name);
    // A directory's turn comes after those of the files in it.
    while (fs.lstatSync(place, { throwIfNoEntry: false })) place += '~';
    fs.mkdirSync(path.dirname(place), { recursive: true });
    return place;
  }
}
