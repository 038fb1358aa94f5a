// Keeps a symbolic link that another user has planted from redirecting a change.
import fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';
import type { Access } from './replace-file.ts';
import { writeXattrs } from './xattrs.ts';

const MAX_LINKS = 40;
const O_PATH = 0o10000000;
const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW } = fs.constants;

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** Undefined if nothing is there, also when something on the way is not a directory. */
export function inspectPath(file: fs.PathLike, follow = false): fs.Stats | undefined {
  try {
    return (follow ? fs.statSync : fs.lstatSync)(file, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/**
 * The path with its links resolved, as far as it exists. A link that belongs neither to root nor to us is followed
 * only to something of its own owner's, which that user could have changed anyway.
 */
export function resolveTrusted(file: string, budget = { links: MAX_LINKS }): string {
  let resolved = '/';
  for (const name of file.split('/')) {
    if (name === '' || name === '.') continue;
    const next = name === '..' ? path.dirname(resolved) : `${resolved === '/' ? '' : resolved}/${name}`;
    const stat = inspectPath(next);
    if (!stat?.isSymbolicLink()) {
      resolved = next;
      continue;
    }
    if (--budget.links < 0) throw problem('link-loop', `Too many levels of symbolic links at ${next}`);
    const target = fs.readlinkSync(next);
    resolved = resolveTrusted(target.startsWith('/') ? target : `${resolved}/${target}`, budget);
    if (stat.uid === 0 || stat.uid === process.geteuid!()) continue;
    if ((inspectPath(resolved) ?? inspectPath(path.dirname(resolved)))?.uid !== stat.uid) {
      throw problem(
        'untrusted-link',
        `Will not follow ${next}: the link belongs to user ${stat.uid} and its target does not`,
      );
    }
  }
  return resolved;
}

/** Undefined in a chroot that has no /proc. */
function placeOf(descriptor: number): string | undefined {
  try {
    return fs.readlinkSync(`/proc/self/fd/${descriptor}`);
  } catch {
    return undefined;
  }
}

function pin(directory: string): { descriptor: number; pinned: string } {
  const descriptor = fs.openSync(directory, O_PATH | O_DIRECTORY);
  try {
    const actual = placeOf(descriptor);
    // A directory that is where it was asked for was reached through no link at all.
    const resolved = actual === directory ? directory : resolveTrusted(directory);
    if (actual === resolved) return { descriptor, pinned: `/proc/self/fd/${descriptor}` };
    // Without /proc the links have been checked, but could still be swapped.
    if (actual === undefined) return { descriptor, pinned: resolved };
    throw problem('untrusted-link', `${directory} was replaced while it was being opened`);
  } catch (error) {
    fs.closeSync(descriptor);
    throw error;
  }
}

function withTrueName(error: unknown, pinned: string, directory: string): unknown {
  if (error instanceof Error) error.message = error.message.replaceAll(`${pinned}/`, () => path.join(directory, '/'));
  return error;
}

/** Gives `work` a name that stays with this very directory, whatever is renamed or linked meanwhile. */
export async function inDirectory<T>(directory: string, work: (pinned: string) => T | Promise<T>): Promise<T> {
  const { descriptor, pinned } = pin(directory);
  try {
    return await work(pinned);
  } catch (error) {
    throw withTrueName(error, pinned, directory);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The same for a file: its directory is pinned, and its own name is left alone. */
export function atPath<T>(file: string, work: (pinned: string) => T | Promise<T>): Promise<T> {
  return inDirectory(path.dirname(file), (directory) => work(`${directory}/${path.basename(file) || '.'}`));
}

export function atPathSync(file: string, work: (pinned: string) => void): void {
  const { descriptor, pinned } = pin(path.dirname(file));
  try {
    work(`${pinned}/${path.basename(file)}`);
  } catch (error) {
    throw withTrueName(error, pinned, path.dirname(file));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Sets owner, extended attributes and mode without following a link. A link has no mode of its own. */
export function setAccess(file: string | Buffer, { mode, uid, gid, xattrs }: Access): void {
  if (uid !== undefined || gid !== undefined) fs.lchownSync(file, uid ?? -1, gid ?? -1);
  if (xattrs) writeXattrs(file, xattrs);
  if (mode === undefined) return;
  // Linux's O_PATH opens any kind of file without touching it, whatever its permissions.
  const descriptor = fs.openSync(file, O_PATH | O_NOFOLLOW);
  try {
    const pinned = `/proc/self/fd/${descriptor}`;
    if (!fs.fstatSync(descriptor).isSymbolicLink()) fs.chmodSync(fs.existsSync(pinned) ? pinned : file, mode);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Removes a directory and all in it. Each level is pinned, so swapping one for a link leads nowhere else. */
export function removeTree(directory: string | Buffer): void {
  const descriptor = fs.openSync(directory, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  try {
    const byDescriptor = `/proc/self/fd/${descriptor}`;
    const pinned = Buffer.from(fs.existsSync(byDescriptor) ? byDescriptor : directory);
    for (const name of fs.readdirSync(pinned, 'buffer')) {
      const entry = Buffer.concat([pinned, Buffer.from('/'), name]);
      if (inspectPath(entry)?.isDirectory()) removeTree(entry);
      else fs.unlinkSync(entry);
    }
  } finally {
    fs.closeSync(descriptor);
  }
  fs.rmdirSync(directory);
}
