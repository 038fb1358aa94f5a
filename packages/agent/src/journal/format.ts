// A journal is a folder named by the run's number. Its log has one JSON entry a line; larger contents lie beside it.
import fs from 'node:fs';
import path from 'node:path';
import type { Leftover } from '@bunraku/catalog';
import { fromRichData, Hash, parseJson, problem, Source, toRichJson, type Value } from '@bunraku/values';
import type { Attributes, Resource } from '../providers/provider.ts';
import type { Snapshot } from './snapshot.ts';

/** Format 1 lacks only entries and fields that are optional here. */
export const FORMAT = 2;
const READABLE_FORMATS = [1, FORMAT];
export const LOG_FILE = 'log.jsonl';
/** Space that a rollback frees first, so that it can work on a disk that the run filled. */
export const RESERVE_FILE = 'reserve';

export interface PathUndo {
  readonly kind: 'path';
  readonly path: string;
  readonly before: Snapshot;
  readonly metadataOnly?: boolean | undefined;
  readonly becomes?: string | undefined;
}

/** A further change to a file that nothing else has touched since the path's last record, whose `before` serves again. */
export interface RepeatedUndo {
  readonly kind: 'repeated';
  readonly path: string;
  readonly becomes?: string | undefined;
}

export interface ResourceUndo {
  readonly kind: 'resource';
  readonly type?: string | undefined;
  readonly before: string;
  readonly after: string;
}

export type StoredUndo =
  | PathUndo
  | RepeatedUndo
  | ResourceUndo
  | { readonly kind: 'irreversible'; readonly reason: string };

/** Digests of what the catalog asks of a resource. */
export interface Wish {
  readonly ref: string;
  readonly parameters: string;
  readonly sources?: string | undefined;
}

export interface StoredResource {
  readonly type: string;
  readonly title: string;
  readonly sensitive?: readonly string[] | undefined;
}

export const storedResource = ({ type, title, sensitive }: Resource): StoredResource => ({
  type,
  title,
  sensitive: sensitive.size > 0 ? [...sensitive] : undefined,
});

export interface Header {
  readonly entry: 'header';
  readonly format: number;
  readonly started: string;
  readonly boot: string;
  /** The report's `transaction_uuid`. */
  readonly transaction?: string | undefined;
  /** The catalog's UUID, by which a server names the run. */
  readonly catalog?: string | undefined;
  readonly environment: string;
  readonly version: string | number | null;
  /** Where the run found its Ruby types, which a rollback needs again. */
  readonly libraries: readonly string[];
}

/** Written before the change. */
export interface Begun extends StoredResource {
  readonly entry: 'begun';
  readonly id: number;
  readonly time: number;
  readonly undo: readonly StoredUndo[];
  /** The junctions that its events reach. */
  readonly notifies: readonly number[];
  /** Of the declared resource that the change goes back to. */
  readonly wish?: Wish | undefined;
}

/** Written after it: what each path undo's path then held. */
export interface Finished {
  readonly entry: 'finished';
  readonly id: number;
  readonly failed: boolean;
  readonly after: readonly (Snapshot | null)[];
}

/** A step on the way of events: a container's start or end, or a resource that can be refreshed. */
export interface Junction {
  readonly entry: 'junction';
  readonly id: number;
  /** Its place in the run's order. */
  readonly rank: number;
  readonly notifies: readonly number[];
  readonly resource?: (StoredResource & { readonly parameters: string }) | undefined;
}

/** The state of something that a change may take down, as it was before. */
export interface Standing extends StoredResource {
  readonly entry: 'standing';
  readonly state: string;
}

/** Paths that are absent and about to be created. Their `begun` entries then need no sync of their own. */
export interface Foreseen {
  readonly entry: 'foreseen';
  readonly time: number;
  readonly paths: readonly string[];
  readonly becomes?: readonly (string | null)[];
}

export interface RolledBack {
  readonly entry: 'rolled-back';
  readonly restored?: number;
  readonly left?: readonly Leftover[];
}

export type Entry =
  | Header
  | Begun
  | Finished
  | Junction
  | Standing
  | Foreseen
  | { readonly entry: 'closed' }
  | { readonly entry: 'undone'; readonly id: number }
  | RolledBack;

export const encodeAttributes = (attributes: Attributes): string => toRichJson(new Hash(attributes));

export function decodeAttributes(json: string): Attributes {
  return new Map(fromRichData(parseJson(new Source(undefined, json))) as Iterable<[string, Value]>);
}

export const journalsFolder = (statedir: string): string => path.join(statedir, 'journal');
export const folderOfRun = (statedir: string, run: number): string => path.join(journalsFolder(statedir), String(run));

/** From the oldest. */
export function runNumbers(statedir: string): number[] {
  if (!fs.existsSync(journalsFolder(statedir))) return [];
  const names = fs.readdirSync(journalsFolder(statedir)).filter((name) => /^[1-9]\d*$/.test(name));
  return names.map(Number).sort((a, b) => a - b);
}

/** It differs after a restart, which is when entries that were not synced may be missing. */
export function bootId(): string {
  const file = '/proc/sys/kernel/random/boot_id';
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim() : '';
}

/** Appends whole entries: a write that fails is taken back. */
export class LogFile {
  private readonly descriptor: number;

  /** `length` is where the last whole entry ends. */
  constructor(
    folder: string,
    public length = 0,
  ) {
    this.descriptor = fs.openSync(path.join(folder, LOG_FILE), 'a', 0o600);
    fs.ftruncateSync(this.descriptor, length);
  }

  append(entries: readonly Entry[], { sync = false } = {}): void {
    const bytes = Buffer.from(entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
    try {
      fs.writeFileSync(this.descriptor, bytes);
      if (sync) fs.fdatasyncSync(this.descriptor);
      this.length += bytes.length;
    } catch (error) {
      fs.ftruncateSync(this.descriptor, this.length);
      throw error;
    }
  }

  /** For entries that a rollback can do without, as it must after a crash. */
  note(entry: Entry, options?: { sync: boolean }): void {
    try {
      this.append([entry], options);
    } catch {}
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }
}

/** The entries, and the length of the log without the torn end that a crash may leave. */
export function readLog(folder: string): { entries: Entry[]; length: number } {
  const file = path.join(folder, LOG_FILE);
  const bytes = fs.existsSync(file) ? fs.readFileSync(file) : Buffer.alloc(0);
  const entries: Entry[] = [];
  let length = 0;
  for (let end = bytes.indexOf('\n'); end !== -1; end = bytes.indexOf('\n', length)) {
    // After a power cut, blocks that were never written read as zeros.
    if (bytes.subarray(length, end).includes(0)) break;
    try {
      entries.push(JSON.parse(bytes.toString('utf8', length, end)) as Entry);
    } catch {
      throw problem('damaged-journal', 'The journal is damaged', { at: { file, line: entries.length + 1 } });
    }
    length = end + 1;
  }
  const [header] = entries;
  if (header && (header.entry !== 'header' || !READABLE_FORMATS.includes(header.format))) {
    throw problem('damaged-journal', `${file} is not a journal in format ${READABLE_FORMATS.join(' or ')}`);
  }
  return { entries, length };
}
