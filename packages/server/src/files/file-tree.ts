import type { Stats } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { remembering } from '@bunraku/values';
import { badRequest, HttpError } from '../http/http-error.ts';
import { Checksums, type ChecksumType } from './checksums.ts';
import type { Location } from './mounts.ts';

export interface DescribeOptions {
  readonly links: 'manage' | 'follow';
  readonly checksumType: ChecksumType;
  /** Whether to tell the true owner and mode. */
  readonly permissions: boolean;
  /** How many levels of a folder to list. */
  readonly depth: number;
  readonly maxFiles: number;
  isIgnored(name: string): boolean;
}

/** As it goes on the wire. */
export interface FileMetadata {
  readonly path: string;
  readonly relative_path: string | null;
  readonly links: string;
  readonly owner: number;
  readonly group: number;
  readonly mode: number;
  readonly checksum: { readonly type: string; readonly value: string | null };
  readonly type: 'file' | 'directory' | 'link';
  readonly destination: string | null;
}

interface Entry {
  readonly stat: Stats;
  /** With every link resolved; undefined for a link that leads nowhere, or out of the mount. */
  readonly target: string | undefined;
  readonly destination?: string | undefined;
}

const MISSING = new Set(['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG']);

async function ifPresent<Result>(attempt: Promise<Result>): Promise<Result | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (MISSING.has((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

type RealPath = (folder: string) => Promise<string | undefined>;

/** For one request, whose files mostly share their folders. */
export const realPaths = (): RealPath => remembering((folder) => ifPresent(fs.realpath(folder)));

const isInside = (root: string, file: string): boolean => file === root || file.startsWith(path.join(root, '/'));

/** Answering "no such file" would let an agent that purges a folder delete its copy. */
const escape = (file: string): HttpError =>
  new HttpError(403, `Forbidden request: '${path.basename(file)}' is a link that leads out of the served folder`);

/** `root`, and the folder that `file` is in, have no links in them. */
async function inspect(root: string, file: string, links: DescribeOptions['links']): Promise<Entry | undefined> {
  const stat = await ifPresent(fs.lstat(file));
  if (!stat?.isSymbolicLink())
    return stat && (stat.isFile() || stat.isDirectory()) ? { stat, target: file } : undefined;
  const target = await ifPresent(fs.realpath(file));
  const inside = target !== undefined && isInside(root, target);
  if (links === 'manage') return { stat, target: inside ? target : undefined, destination: await fs.readlink(file) };
  if (target !== undefined && !inside) throw escape(file);
  return target === undefined ? undefined : inspect(root, target, links);
}

async function enter(
  mountRoot: string,
  relative: string,
  links: DescribeOptions['links'],
  realPath = realPaths(),
): Promise<{ root: string; entry: Entry } | undefined> {
  const root = await realPath(mountRoot);
  if (root === undefined) return undefined;
  let file = root;
  if (relative !== '') {
    const parent = await realPath(path.join(root, path.dirname(relative)));
    if (parent === undefined) return undefined;
    if (!isInside(root, parent)) throw escape(path.dirname(relative));
    file = path.join(parent, path.basename(relative));
  }
  const entry = await inspect(root, file, links);
  return entry && { root, entry };
}

/** Reads what is under a mount's folders, and nothing outside them, wherever a link may lead. */
export class FileTree {
  private readonly checksums = new Checksums();

  /** The real path of a file's content. */
  async findContent({ roots, relative }: Location): Promise<string | undefined> {
    for (const mountRoot of roots) {
      const found = await enter(mountRoot, relative, 'follow');
      if (found) return found.entry.stat.isFile() ? found.entry.target : undefined;
    }
    return undefined;
  }

  /** The location itself as `.`, then what it holds. Empty if it does not exist. */
  async describe(
    { roots, relative, standIn }: Location,
    options: DescribeOptions,
    realPath?: RealPath,
  ): Promise<FileMetadata[]> {
    const listed = new Map<string, FileMetadata>();
    for (const mountRoot of roots) {
      if (listed.size > 0 && options.depth === 0) break;
      const found = await enter(mountRoot, relative, options.links, realPath);
      if (!found) continue;
      const base = path.join(mountRoot, relative);
      const visit = async (name: string, entry: Entry, ancestors: readonly string[]): Promise<void> => {
        if (!listed.has(name)) listed.set(name, await this.metadata(base, name, entry, options));
        if (listed.size > options.maxFiles) {
          throw badRequest(`The folder '${relative}' holds more than the ${options.maxFiles} entries of max_files`);
        }
        const folder = entry.stat.isDirectory() ? entry.target : undefined;
        if (folder === undefined || ancestors.length >= options.depth || ancestors.includes(folder)) return;
        const names = (await fs.readdir(folder)).filter((child) => !options.isIgnored(child)).sort();
        const entries = await Promise.all(
          names.map((child) => inspect(found.root, path.join(folder, child), options.links)),
        );
        for (const [index, child] of entries.entries()) {
          if (child) await visit(path.join(name, names[index]!), child, [...ancestors, folder]);
        }
      };
      await visit('.', found.entry, []);
    }
    if (listed.size > 0 || standIn === undefined) return [...listed.values()];
    return [await this.metadata(standIn, '.', { stat: await fs.stat(standIn), target: standIn }, options)];
  }

  private async metadata(base: string, name: string, entry: Entry, options: DescribeOptions): Promise<FileMetadata> {
    const { stat, target, destination = null } = entry;
    const type = stat.isDirectory() ? 'directory' : stat.isFile() ? 'file' : 'link';
    const checksumType = type === 'directory' ? 'ctime' : options.checksumType;
    const content = type === 'link' && target !== undefined ? await fs.stat(target) : stat;
    const sum =
      target !== undefined && (type === 'directory' || content.isFile())
        ? `{${checksumType}}${await this.checksums.of(target, content, checksumType)}`
        : null;
    return {
      path: base,
      relative_path: name,
      links: options.links,
      owner: options.permissions ? stat.uid : process.geteuid!(),
      group: options.permissions ? stat.gid : process.getegid!(),
      mode: options.permissions ? stat.mode & 0o7777 : 0o644,
      checksum: { type: checksumType, value: sum },
      type,
      destination,
    };
  }
}
