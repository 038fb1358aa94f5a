import { createHash } from 'node:crypto';
import fs from 'node:fs';

export const CHECKSUM_TYPES = [
  'sha256',
  'sha256lite',
  'sha512',
  'sha384',
  'sha224',
  'sha1',
  'sha1lite',
  'md5',
  'md5lite',
  'mtime',
  'ctime',
  'none',
] as const;
export type ChecksumType = (typeof CHECKSUM_TYPES)[number];

const LITE_BYTES = 512;
const MAX_REMEMBERED = 50_000;

async function digest(file: string, type: string): Promise<string> {
  const hash = createHash(type.replace('lite', ''));
  const range = type.endsWith('lite') ? { end: LITE_BYTES - 1 } : {};
  for await (const chunk of fs.createReadStream(file, range)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

const rubyTime = (time: Date): string => `${time.toISOString().slice(0, 19).replace('T', ' ')} +0000`;

/** Every agent asks about the same files on every run, so a file is read again only when it has changed. */
export class Checksums {
  private readonly known = new Map<string, { readonly state: string; readonly digest: Promise<string> }>();

  async of(file: string, stat: fs.Stats, type: ChecksumType): Promise<string> {
    if (type === 'none') return '';
    if (type === 'mtime' || type === 'ctime') return rubyTime(stat[type]);
    const key = `${type}:${file}`;
    const state = `${stat.ino}:${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}`;
    let entry = this.known.get(key);
    if (entry?.state !== state) {
      if (this.known.size >= MAX_REMEMBERED) this.known.clear();
      entry = { state, digest: digest(file, type) };
      this.known.set(key, entry);
      entry.digest.catch(() => this.known.delete(key));
    }
    return entry.digest;
  }
}
