import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { messageOf, problem } from '@bunraku/values';
import type { ReadEntry } from 'tar';
import { Parser } from 'tar/parse';

const MAX_UNPACKED_BYTES = 2 ** 30;
const MAX_ENTRIES = 200_000;
const FILE_TYPES = ['File', 'OldFile', 'ContiguousFile'];

interface Entry {
  readonly name: string;
  readonly type: string;
  readonly mode: number;
  readonly content: Buffer[];
}

const refusal = (reason: string): Error => problem('bad-archive', `The archive ${reason}`);

async function entriesOf(archive: Buffer): Promise<Entry[]> {
  const entries: Entry[] = [];
  try {
    const bytes = await promisify(gunzip)(archive, { maxOutputLength: MAX_UNPACKED_BYTES, chunkSize: 2 ** 18 });
    await new Promise((resolve, reject) => {
      const parser = new Parser({ strict: true }).on('error', reject).on('end', resolve);
      parser.on('entry', (entry: ReadEntry) => {
        const content: Buffer[] = [];
        entries.push({ name: entry.path, type: entry.type, mode: entry.mode ?? 0, content });
        if (entries.length > MAX_ENTRIES) parser.abort(new Error(`it has more than ${MAX_ENTRIES} entries`));
        entry.on('data', (chunk) => content.push(chunk));
      });
      parser.end(bytes);
    });
  } catch (error) {
    throw refusal(`cannot be unpacked: ${messageOf(error)}`);
  }
  return entries;
}

/**
 * Writes the module that an archive holds into an empty folder. Only files and folders are made, so no entry can be
 * written through a link. Gives the names of the others, which r10k leaves out too.
 */
export async function unpackModule(archive: Buffer, folder: string): Promise<string[]> {
  const entries = await entriesOf(archive);
  const stray = entries.find(({ name }) => path.isAbsolute(name) || name.split('/').includes('..'));
  if (stray) throw refusal(`holds ${JSON.stringify(stray.name)}, which is outside its folder`);
  const [metadata] = entries
    .map(({ name }) => path.normalize(name))
    .filter((name) => path.basename(name) === 'metadata.json')
    .sort((a, b) => a.length - b.length);
  if (metadata === undefined) throw refusal('holds no metadata.json');

  const prefix = metadata.slice(0, -'metadata.json'.length);
  const made = new Set([folder]);
  const leftOut: string[] = [];
  for (const { name, type, mode, content } of entries) {
    const whole = path.normalize(name);
    if (!whole.startsWith(prefix)) continue;
    const file = path.resolve(folder, `./${whole.slice(prefix.length)}`);
    const parent = type === 'Directory' ? file : path.dirname(file);
    if (type !== 'Directory' && !FILE_TYPES.includes(type)) {
      leftOut.push(name);
      continue;
    }
    if (!made.has(parent)) fs.mkdirSync(parent, { recursive: true, mode: 0o755 });
    made.add(parent);
    if (file !== parent)
      fs.writeFileSync(file, content.length === 1 ? content[0]! : Buffer.concat(content), {
        mode: mode & 0o100 ? 0o755 : 0o644,
      });
  }
  return leftOut;
}
