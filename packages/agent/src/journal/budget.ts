import fs from 'node:fs';
import path from 'node:path';
import type { JournalSettings } from '../transaction/settings.ts';
import { piecesOf } from '../system/digest.ts';
import { folderOfRun, LOG_FILE, runNumbers } from './format.ts';

const FORMAT_1_HEADER = '{"entry":"header","format":1,';

/** A journal of format 1 was promised to last whatever its size, so it counts for nothing. */
function sizeOf(folder: string): number {
  const names = fs.readdirSync(folder);
  const [start] = names.includes(LOG_FILE)
    ? piecesOf(path.join(folder, LOG_FILE), { limit: FORMAT_1_HEADER.length })
    : [];
  if (start?.toString() === FORMAT_1_HEADER) return 0;
  return names.reduce((sum, name) => sum + fs.lstatSync(path.join(folder, name)).size, 0);
}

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
    this.earlier = folders.map((folder) => ({ folder, bytes: sizeOf(folder) }));
    this.earlierBytes = this.earlier.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** For this run's journal to grow to `bytes`. */
  makeRoom(bytes: number): void {
    while (this.earlierBytes > 0 && this.earlierBytes + bytes > this.settings.journalMaxBytes) {
      this.drop(this.earlier.findIndex((journal) => journal.bytes > 0));
    }
  }

  /** Once this run's journal is known to stay. */
  settle(bytes: number): void {
    this.makeRoom(bytes);
    while (this.earlier.length >= this.settings.journalKeep) this.drop(0);
  }

  private drop(at: number): void {
    const { folder, bytes } = this.earlier.splice(at, 1)[0]!;
    fs.rmSync(folder, { recursive: true, force: true });
    this.earlierBytes -= bytes;
  }
}
