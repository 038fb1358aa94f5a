import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Report } from '@bunraku/catalog';
import { messageOf, type Log } from '@bunraku/values';
import { replaceFile } from '../system/replace-file.ts';
import { Refused } from './connection.ts';

export const MAX_UNSENT_REPORTS = 200;
export const MAX_UNSENT_BYTES = 32 * 2 ** 20;
/** The fault is in the report, so asking again is of no use. */
const FINAL_STATUSES = [400, 413, 415, 422];
/** A number, which keeps their order whatever the clock does, and the report's status. */
const NAME = /^\d{10}-\w+\.json\.gz$/;

type Send = (report: Report) => Promise<void>;

const isFinal = (error: unknown): boolean => error instanceof Refused && FINAL_STATUSES.includes(error.status);

/** Reports on their way to the server. The caller holds the run lock. */
export class Outbox {
  constructor(
    private readonly folder: string,
    private readonly log: Log,
  ) {}

  /** Sends those that wait and then `report`, so that the server gets them in order. What does not go is kept. */
  async deliver(report: Report, send: Send): Promise<void> {
    try {
      for (const file of this.waiting()) await this.sendKept(file, send);
      await send(report);
    } catch (error) {
      this.log({ level: 'err', message: `Could not send report: ${messageOf(error)}` });
      if (!isFinal(error)) this.keep(report);
    }
  }

  keep(report: Report): void {
    try {
      const number = Number.parseInt(path.basename(this.waiting().at(-1) ?? '0'), 10) + 1;
      const file = path.join(this.folder, `${String(number).padStart(10, '0')}-${report.status}.json.gz`);
      fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      replaceFile(file, gzipSync(JSON.stringify(report)), { mode: 0o600 });
      this.log({ level: 'info', message: 'The report is kept, and goes with the next one' });
      this.prune();
    } catch (error) {
      this.log({ level: 'err', message: `Could not keep the report for later: ${messageOf(error)}` });
    }
  }

  /** From the oldest. */
  private waiting(): string[] {
    const names = fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : [];
    return names
      .filter((name) => NAME.test(name))
      .sort()
      .map((name) => path.join(this.folder, name));
  }

  /** A damaged one is dropped, and one that the server refuses is passed over, or it would hold up all later ones. */
  private async sendKept(file: string, send: Send): Promise<void> {
    const bytes = fs.readFileSync(file);
    let report: Report | undefined;
    try {
      report = JSON.parse(gunzipSync(bytes).toString()) as Report;
      await send(report);
    } catch (error) {
      if (error instanceof Refused && error.status === 500) {
        return this.log({ level: 'warning', message: `The report ${file} stays unsent: ${error.message}` });
      }
      if (report && !isFinal(error)) throw error;
      this.log({ level: 'err', message: `Dropping the unsent report ${file}: ${messageOf(error)}` });
    }
    fs.rmSync(file);
  }

  /** Runs that changed nothing go first, and then the oldest. The newest always stays. */
  private prune(): void {
    const files = this.waiting();
    let [count, bytes] = [files.length, files.reduce((sum, file) => sum + fs.statSync(file).size, 0)];
    const matters = (file: string): number => Number(!file.endsWith('-unchanged.json.gz'));
    for (const file of files.slice(0, -1).sort((a, b) => matters(a) - matters(b))) {
      if (count <= MAX_UNSENT_REPORTS && bytes <= MAX_UNSENT_BYTES) return;
      [count, bytes] = [count - 1, bytes - fs.statSync(file).size];
      fs.rmSync(file);
      this.log({ level: 'warning', message: `Dropping the unsent report ${file}: too many are waiting` });
    }
  }
}
