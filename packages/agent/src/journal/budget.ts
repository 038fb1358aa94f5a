import fs from 'node:fs';
import path from 'node:path';
import type { JournalSettings } from '../transaction/settings.ts';
import { folderOfRun, runNumbers } from './format.ts';

const sizeOfFolder = (folder: string): number =>
  fs.readdirSync(folder).reduce((sum, name) => sum + fs.lstatSync(path.join(folder, name)).size, 0);

/** Keeps all journals together within their number and size, at the cost of the oldest. */
export class Budget {
  /** From the oldest. */
  private readonly earlier: { readonly folder: string; readonly bytes: number }[];
  private earlierBytes: number;

  constructor(
    private readonly settings: JournalSettings,
    run: number,
  ) {
    const folders = runNumbers(settings.statedir).flatMap((it) =>
      it === run ? [] : folderOfRun(settings.statedir, it),
    );
    this.earlier = folders.map((folder) => ({ folder, bytes: sizeOfFolder(folder) }));
    this.earlierBytes = this.earlier.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** For this run's journal to grow to `bytes`. */
  makeRoom(bytes: number): void {
    while (this.earlier.length > 0 && this.earlierBytes + bytes > this.settings.journalMaxBytes) this.dropOldest();
  }

  /** Once this run's journal is known to stay. */
  settle(bytes: number): void {
    this.makeRoom(bytes);
    while (this.earlier.length >= this.settings.journalKeep) this.dropOldest();
  }

  private dropOldest(): void {
    const { folder, bytes } = this.earlier.shift()!;
    fs.rmSync(folder, { recursive: true, force: true });
    this.earlierBytes -= bytes;
  }
}
