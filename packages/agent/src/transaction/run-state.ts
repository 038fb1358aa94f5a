import fs from 'node:fs';
import path from 'node:path';
import { Hash, messageOf, readSource, rubyString, type Log } from '@bunraku/values';
import { replaceFile } from '../system/replace-file.ts';

const FORMAT = 1;
/** A little more than the longest period of a schedule. */
const REMEMBERED_SECONDS = 32 * 86_400;

export type Texts = Record<string, string>;

interface Stored {
  readonly format: number;
  /** When each resource was last checked, in seconds, as a flat list of reference and time. */
  readonly checked: readonly (string | number)[];
  readonly audited: readonly [string, Texts][];
  readonly wanted: readonly [string, Texts][];
}

/** What runs remember of each resource, by reference. */
export class RunState {
  readonly checked = new Map<string, number>();
  /** The values that `audit` last saw. */
  audited = new Map<string, Texts>();
  /** The values that the last run left in place, which tell a correction from an intended change. */
  wanted = new Map<string, Texts>();
  private readonly file: string;

  constructor(
    statedir: string,
    private readonly log: Log,
  ) {
    this.file = path.join(statedir, 'state.json');
    if (!fs.existsSync(this.file)) return;
    try {
      const { format, checked, audited, wanted } = JSON.parse(fs.readFileSync(this.file, 'utf8')) as Stored;
      if (format !== FORMAT) throw new Error(`its format is ${format}, not ${FORMAT}`);
      const oldest = Date.now() / 1000 - REMEMBERED_SECONDS;
      for (let at = 0; at < checked.length; at += 2) {
        if ((checked[at + 1] as number) > oldest) this.checked.set(checked[at] as string, checked[at + 1] as number);
      }
      this.audited = new Map(audited.filter(([ref]) => this.checked.has(ref)));
      this.wanted = new Map(wanted.filter(([ref]) => this.checked.has(ref)));
    } catch (error) {
      log({ level: 'warning', message: `Cannot use ${this.file}, so schedules start afresh: ${messageOf(error)}` });
    }
  }

  /** On a first run, takes from Puppet's file when each resource was checked, so that no scheduled one runs early. */
  async adoptPuppets(): Promise<void> {
    const file = path.join(path.dirname(this.file), 'state.yaml');
    if (this.checked.size > 0 || !fs.existsSync(file)) return;
    try {
      const { parseYaml } = await import('@bunraku/values/yaml');
      for (const [ref, times] of parseYaml(readSource(file), { rubyObjects: true }) as Hash) {
        const checked = times instanceof Hash ? (times.get(':checked') ?? times.get('checked')) : undefined;
        const time = Date.parse(rubyString(checked ?? ''));
        if (!Number.isNaN(time)) this.checked.set(rubyString(ref), Math.floor(time / 1000));
      }
    } catch (error) {
      this.log({ level: 'warning', message: `Cannot use ${file}, so schedules start afresh: ${messageOf(error)}` });
    }
  }

  save(): void {
    const checked: (string | number)[] = [];
    this.checked.forEach((time, ref) => checked.push(ref, time));
    const stored: Stored = { format: FORMAT, checked, audited: [...this.audited], wanted: [...this.wanted] };
    try {
      fs.mkdirSync(path.dirname(this.file), { recursive: true });
      replaceFile(this.file, JSON.stringify(stored), { mode: 0o600 });
    } catch (error) {
      this.log({ level: 'err', message: `Could not write ${this.file}: ${messageOf(error)}` });
    }
  }
}
