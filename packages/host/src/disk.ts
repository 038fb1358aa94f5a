import fs from 'node:fs';
import { compareText, messageOf, problem, readBytes, readSource } from '@bunraku/values';
import { DiskCache } from './disk-cache.ts';
import type { FileState, FolderEntry, Host } from './host.ts';

const unreadable = (path: string, error: unknown): Error =>
  problem('unreadable-file', `Cannot read ${path}: ${messageOf(error)}`);

function stat(path: string): FileState | undefined {
  try {
    const found = fs.statSync(path, { throwIfNoEntry: false });
    if (!found) return undefined;
    const kind = found.isDirectory() ? 'directory' : found.isFile() ? 'file' : 'special';
    return { kind, fingerprint: `${kind[0]}${found.ino}:${found.size}:${found.mtimeMs}:${found.ctimeMs}` };
  } catch (error) {
    // A folder that cannot be searched is not the same as a missing file, and must not pass for one.
    if (['ENOTDIR', 'ENAMETOOLONG'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw unreadable(path, error);
  }
}

function list(folder: string): FolderEntry[] {
  try {
    return fs
      .readdirSync(folder, { withFileTypes: true })
      .map((entry) => ({ name: entry.name, isDirectory: entry.isDirectory() }))
      .sort((a, b) => compareText(a.name, b.name));
  } catch (error) {
    throw unreadable(folder, error);
  }
}

function realPath(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** This machine's files. */
export const diskHost: Host = {
  stat,
  list,
  realPath,
  readSource,
  readBytes,
  openCache: (folder) => new DiskCache(folder),
};
