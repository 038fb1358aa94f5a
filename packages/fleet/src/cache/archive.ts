import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { messageOf, problem } from '@bunraku/values';
import { tarEntries, type TarEntry } from './tar-entries.ts';

const MAX_UNPACKED_BYTES = 2 ** 30;
const MAX_ENTRIES = 200_000;
const FILE_TYPES = ['File', 'OldFile', 'ContiguousFile'];

const refusal = (reason: string): Error => problem('bad-archive', `The archive ${reason}`);

async function entriesOf(archive: Buffer): Promise<TarEntry[]> {
  const entries: TarEntry[] = [];
  try {
    const bytes = await promisify(gunzip)(archive, { maxOutputLength: MAX_UNPACKED_BYTES, chunkSize: 2 ** 18 });
    for (const entry of tarEntries(bytes)) {
      if (entries.push(entry) > MAX_ENTRIES) throw new Error(`it has more than ${MAX_ENTRIES} entries`);
    }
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
    if (file !== parent) fs.writeFileSync(file, content, { mode: mode & 0o100 ? 0o755 : 0o644 });
  }
  return leftOut;
}
