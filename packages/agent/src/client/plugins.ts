import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { digestOfPlugins, pluginMode, type PluginFile } from '@bunraku/catalog';
import { problem, type Log } from '@bunraku/values';
import type { FileMetadata } from '../providers/file/services.ts';
import { gather } from '../providers/file/sources.ts';
import { replaceFile } from '../system/replace-file.ts';
import type { RemoteFiles } from './remote-files.ts';

const IGNORED = ['.svn', 'CVS', '.git', '.hg'];
const PARALLEL_DOWNLOADS = 4;
/** For a link, or anything else that no server lists. */
const STRAY: PluginFile = { mode: 0, checksum: null };

const checksumOf = (bytes: Buffer): string => `{sha256}${hash('sha256', bytes)}`;

function examine(file: string): PluginFile {
  try {
    return { mode: fs.statSync(file).mode & 0o7777, checksum: checksumOf(fs.readFileSync(file)) };
  } catch {
    // It is removed or replaced, which reports a fault that lasts.
    return STRAY;
  }
}

function survey(root: string, folder = '', found = new Map<string, PluginFile>()): Map<string, PluginFile> {
  for (const entry of fs.readdirSync(`${root}/${folder}`, { withFileTypes: true })) {
    if (IGNORED.includes(entry.name)) continue;
    const name = folder + entry.name;
    if (entry.isDirectory()) survey(root, `${name}/`, found);
    else found.set(name, entry.isFile() ? examine(`${root}/${name}`) : STRAY);
  }
  return found;
}

/** Removes what the server does not offer, or offers as another kind of file. */
function purge(root: string, folder: string, offered: ReadonlyMap<string, FileMetadata>): number {
  let removed = 0;
  for (const entry of fs.readdirSync(path.join(root, folder), { withFileTypes: true })) {
    const name = path.join(folder, entry.name);
    const type = offered.get(name)?.type;
    if (type === 'directory' && entry.isDirectory()) {
      removed += purge(root, name, offered);
    } else if (!(type === 'file' && entry.isFile()) && !IGNORED.includes(entry.name)) {
      fs.rmSync(path.join(root, name), { recursive: true });
      removed++;
    }
  }
  return removed;
}

/** Makes `root` a copy of one of the server's merged mounts. */
async function mirror(files: RemoteFiles, mount: 'plugins' | 'pluginfacts', root: string, log: Log): Promise<void> {
  // An external fact is run or read according to whether it is executable.
  const sourcePermissions = mount === 'pluginfacts' ? 'use' : 'ignore';
  const held = fs.existsSync(root) ? survey(root) : undefined;
  const listing = await files.searchUnlessHeld(
    { server: undefined, path: mount },
    {
      links: 'follow',
      checksumType: 'sha256',
      sourcePermissions,
      recurseLimit: undefined,
      ignore: IGNORED,
      maxFiles: -1,
    },
    held && digestOfPlugins(held),
  );
  if (listing === 'held') return;
  if (!listing) throw problem('pluginsync-failed', `The server has no ${mount} mount`);
  fs.mkdirSync(root, { recursive: true });
  const removed = purge(root, '.', new Map(listing.map((entry) => [entry.relativePath, entry])));

  let fetched = 0;
  const pending = listing.filter(({ type }) => type === 'file').values();
  const download = async (): Promise<void> => {
    for (const { relativePath, checksum, mode: offeredMode } of pending) {
      const file = path.join(root, relativePath);
      const mode = pluginMode(offeredMode);
      const copy = held?.get(relativePath);
      if (copy?.mode === mode && copy.checksum === checksum) continue;
      const content = (await gather(await files.content({ server: undefined, path: `${mount}/${relativePath}` })))!;
      if (checksumOf(content) !== checksum) {
        throw problem('pluginsync-failed', `The plugin ${relativePath} changed while it was being fetched`);
      }
      fs.mkdirSync(path.dirname(file), { recursive: true });
      // A file lost to a power cut fails its checksum and is fetched again.
      replaceFile(file, content, { mode, durable: false });
      fetched++;
    }
  };
  const outcomes = await Promise.allSettled(Array.from({ length: PARALLEL_DOWNLOADS }, download));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  if (fetched + removed > 0)
    log({ level: 'info', message: `Synchronized ${mount}: ${fetched} fetched, ${removed} removed` });
}

export async function syncPlugins(
  files: RemoteFiles,
  folders: { readonly libdir: string; readonly pluginfactdest: string },
  log: Log,
): Promise<void> {
  await mirror(files, 'pluginfacts', folders.pluginfactdest, log);
  await mirror(files, 'plugins', folders.libdir, log);
}
