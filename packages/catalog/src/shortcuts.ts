/** What our agent and our server add to Puppet's protocol, so that a run sends nothing that the other side has. */
import { createHash, hash } from 'node:crypto';

/** In a reply to our agent: what else that server takes, with commas between. */
export const OFFERS_HEADER = 'x-bunraku-offers';

export type Offer =
  /** A request whose body is compressed. */
  | 'gzip'
  /** A report without the resources that were in sync. */
  | 'brief-report'
  /** A request to `FILE_BATCH_PATH`. */
  | 'file-batch';

/** In a request, the digest of what the agent has already. A reply that repeats it leaves that out. */
export const HELD_HEADER = 'x-bunraku-held';

/** Takes `{ paths }`. Gives for each its metadata, null if it is missing, or false if it is to be asked about alone. */
export const FILE_BATCH_PATH = '/bunraku/v1/file_metadata';
export const MAX_FILE_BATCH = 1000;

/** Cuts a catalog's JSON after the fields that change with every compile. A string cannot hold the bare quotes. */
export function splitCatalog(json: Uint8Array): { head: Buffer; content: Buffer; digest: string } {
  const bytes = Buffer.from(json.buffer, json.byteOffset, json.length);
  const content = bytes.subarray(Math.max(0, bytes.indexOf(',"resources":[')));
  return { head: bytes.subarray(0, -content.length), content, digest: hash('sha256', content, 'base64url') };
}

export interface PluginFile {
  readonly mode: number;
  readonly checksum: string | null;
}

/** The mode that an agent gives its copy of a plugin. */
export const pluginMode = (served: number): number => served & 0o755;

/** Takes the files of a folder by their relative paths. */
export function digestOfPlugins(files: ReadonlyMap<string, PluginFile>): string {
  const digest = createHash('sha256');
  for (const name of [...files.keys()].sort()) {
    const { mode, checksum } = files.get(name)!;
    digest.update(`${name}\0${mode}\0${checksum}\0`);
  }
  return digest.digest('base64url');
}

const MARKS = ['failed', 'failed_to_restart', 'changed', 'out_of_sync', 'skipped'] as const;

/** Whether a resource's status in a report says only that it was in sync. */
export const isQuiet = (status: { readonly [Field in (typeof MARKS)[number] | 'events']?: unknown }): boolean =>
  !(Array.isArray(status.events) && status.events.length > 0) && !MARKS.some((mark) => status[mark]);
