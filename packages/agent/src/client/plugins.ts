import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { problem, type Log } from '@bunraku/values';
import type { FileMetadata, FileServer } from '../providers/file/services.ts';
import { replaceFile } from '../system/replace-file.ts';

const IGNORED = ['.svn', 'CVS', '.git', '.hg'];
const PARALLEL_DOWNLOADS = 4;

const checksumOf = (bytes: Buffer): string => `{sha256}${createHash('sha256').update(bytes).digest('hex')}`;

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
async function mirror(files: FileServer, mount: 'plugins' | 'pluginfacts', root: string, log: Log): Promise<void> {
  // An external fact is run or read according to whether it is executable.
  const sourcePermissions = mount === 'pluginfacts' ? 'use' : 'ignore';
  const listing = await files.search(
    { server: undefined, path: mount },
    {
      links: 'follow',
      checksumType: 'sha256',
      sourcePermissions,
      recurseLimit: undefined,
      ignore: IGNORED,
      maxFiles: -1,
    },
  );
  if (!listing) throw problem('pluginsync-failed', `The server has no ${mount} mount`);
  fs.mkdirSync(root, { recursive: true });
  const removed = purge(root, '.', new Map(listing.map((entry) => [entry.relativePath, entry])));

  let fetched = 0;
  const pending = listing.filter(({ type }) => type === 'file').values();
  const download = async (): Promise<void> => {
    for (const { relativePath, checksum, mode: offeredMode } of pending) {
      const file = path.join(root, relativePath);
      const mode = offeredMode & 0o755;
      const stat = fs.statSync(file, { throwIfNoEntry: false });
      if (stat && (stat.mode & 0o7777) === mode && checksumOf(fs.readFileSync(file)) === checksum) continue;
      const content = await buffer(await files.content({ server: undefined, path: `${mount}/${relativePath}` }));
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
  files: FileServer,
  folders: { readonly libdir: string; readonly pluginfactdest: string },
  log: Log,
): Promise<void> {
  await mirror(files, 'pluginfacts', folders.pluginfactdest, log);
  await mirror(files, 'plugins', folders.libdir, log);
}
