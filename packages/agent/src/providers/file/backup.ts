import fs from 'node:fs';
import { problem } from '@bunraku/values';
import { digestOfFile, piecesOf } from '../../system/digest.ts';
import { inspectPath, resolveTrusted } from '../../system/pinned-path.ts';
import { StagedFile } from '../../system/replace-file.ts';
import type { ProviderContext } from '../provider.ts';
import { bucketOf } from './filebucket.ts';
import type { FileSpec } from './spec.ts';
import { below, listTree } from './tree.ts';

const EVERYTHING = {
  links: 'manage',
  checksumType: 'none',
  sourcePermissions: 'ignore',
  recurseLimit: undefined,
  ignore: [],
  maxFiles: -1,
} as const;

function copyBeside({ path, backup }: FileSpec, pinned: string): void {
  const original = inspectPath(pinned)?.isSymbolicLink() ? resolveTrusted(path) : pinned;
  const stat = inspectPath(original);
  const copy = pinned + backup!;
  if (!stat) return;
  if (inspectPath(copy)?.isDirectory()) {
    throw problem('backup-failed', `Will not remove directory backup ${path}${backup}; use a filebucket`);
  }
  if (stat.isDirectory()) {
    fs.rmSync(copy, { force: true });
    return fs.cpSync(original, copy, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
  }
  if (!stat.isFile()) return;
  const staged = new StagedFile(copy);
  try {
    for (const piece of piecesOf(original, { follow: false })) staged.write(piece);
    const owner = process.geteuid!() === 0 ? { uid: stat.uid, gid: stat.gid } : {};
    staged.setAccess({ mode: stat.mode & 0o7777, ...owner });
    staged.commit();
  } finally {
    staged.discard();
  }
  fs.lutimesSync(copy, stat.atime, stat.mtime);
}

export function warnIfNoBackup({ backup, force, resource }: FileSpec, stat: fs.Stats): void {
  if (backup === undefined || stat.isFile() || stat.isSymbolicLink() || (stat.isDirectory() && force)) return;
  resource.log('warning', `Could not back up ${stat.isDirectory() ? 'a directory without force' : 'a special file'}`);
}

/** Keeps what is about to be replaced or removed, as `backup` asks. */
export async function backUp(spec: FileSpec, pinned: string, context: ProviderContext): Promise<void> {
  const { backup, path, resource } = spec;
  const stat = inspectPath(pinned);
  if (backup === undefined || !stat) return;
  if (backup.startsWith('.')) return copyBeside(spec, pinned);
  const bucket = bucketOf(context.resources.find('filebucket', backup)!, context);
  for (const entry of [{ relativePath: '.', stat }, ...listTree(pinned, EVERYTHING)]) {
    if (!entry.stat.isFile()) continue;
    const file = below(path, entry.relativePath);
    const hex = digestOfFile(file);
    await bucket.backUp(file, { type: 'sha256', hex });
    resource.log('info', `Filebucketed ${file} to ${backup} with sum ${hex}`);
  }
}
