import fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';
import { commandOutput } from '../system/command.ts';
import { digestOf, digestOfFile, piecesOf } from '../system/digest.ts';
import { atPath, inspectPath, removeTree, setAccess } from '../system/pinned-path.ts';
import { StagedFile, stagingPathOf } from '../system/replace-file.ts';
import { applyDefaultContext } from '../system/selinux.ts';
import type { PathUndo } from './format.ts';
import { childPath, fingerprint, isSame, type Snapshot } from './snapshot.ts';

/** With nothing better to go by, what changed this soon after a crashed run began on it is taken for that run's work. */
const CRASH_WINDOW_MS = 60_000;

export type Verdict = 'as before' | 'as left' | 'edited';

function holdsAll(file: Buffer, snapshot: Snapshot, metadataOnly?: boolean): boolean {
  if (!isSame(fingerprint(file, metadataOnly), snapshot)) return false;
  return snapshot.children?.every(([name, child]) => holdsAll(childPath(file, name), child)) ?? true;
}

/** Whether a tree, of which a part may be missing, has only what the snapshot has. */
function isPartOf(file: Buffer, snapshot: Snapshot): boolean {
  const current = fingerprint(file);
  if (current.kind === 'absent') return true;
  if (current.kind !== 'directory' || snapshot.kind !== 'directory') return isSame(current, snapshot);
  return snapshot.children?.every(([name, child]) => isPartOf(childPath(file, name), child)) ?? true;
}

/**
 * Compares what is at the path with the journal. `after` is undefined if the run died during the change, and `gone`
 * holds the paths that a preview only pretends to have removed.
 */
export function judgePath(
  undo: PathUndo,
  after: Snapshot | undefined,
  begunAt: number,
  gone: ReadonlySet<string>,
): Verdict {
  const { before, metadataOnly, becomes } = undo;
  const file = Buffer.from(undo.path);
  if (holdsAll(file, before, metadataOnly)) return 'as before';
  if (after && !before.children && isSame(before, after)) return 'as before';
  const current = fingerprint(file, metadataOnly);
  if (current.kind === 'directory' && before.kind !== 'directory') {
    const others = fs.readdirSync(file).filter((name) => !gone.has(path.join(undo.path, name)));
    if (others.length > 0) return 'edited';
  }
  if (before.children && current.kind === 'directory') return isPartOf(file, before) ? 'as left' : 'edited';
  // A power cut may leave a new file without its content.
  if (before.kind === 'absent' && current.digest === digestOf('') && current.mtime === after?.mtime) return 'as left';
  if (after) return isSame(current, after) ? 'as left' : 'edited';
  if (current.digest !== undefined && becomes !== undefined) {
    return current.digest === becomes || current.digest === before.digest ? 'as left' : 'edited';
  }
  return (inspectPath(file)?.ctimeMs ?? 0) <= begunAt + CRASH_WINDOW_MS ? 'as left' : 'edited';
}

const stagingOf = (file: Buffer): Buffer => Buffer.from(stagingPathOf(file.toString('latin1')), 'latin1');

function restoreContent(file: Buffer, snapshot: Snapshot, folder: string): void {
  const saved = snapshot.saved === undefined ? undefined : path.join(folder, snapshot.saved);
  if (saved && digestOfFile(saved) !== snapshot.digest) throw problem('damaged-journal', `${saved} is damaged`);
  const staged = new StagedFile(file, stagingOf(file));
  try {
    for (const piece of saved ? piecesOf(saved) : [Buffer.from(snapshot.inline!, 'base64')]) staged.write(piece);
    staged.setAccess(snapshot);
    staged.commit();
  } catch (error) {
    if (!saved || (error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
    // On a full disk the journal's own copy can still be moved into place, if it is on the same one.
    setAccess(saved, snapshot);
    try {
      fs.renameSync(saved, file);
    } catch {
      throw error;
    }
  } finally {
    staged.discard();
  }
}

async function restore(file: Buffer, snapshot: Snapshot, folder: string, lost: string[]): Promise<void> {
  const current = fingerprint(file);
  const { kind } = snapshot;
  const intact = current.kind === kind && current.digest === snapshot.digest && current.target === snapshot.target;
  if (!intact) {
    if (current.kind === 'directory') removeTree(file);
    else if (current.kind !== 'absent' && kind !== 'file') fs.unlinkSync(file);

    if (kind === 'absent') return;
    if (kind === 'special') return void lost.push(path.basename(file.toString()));
    if (kind === 'file') restoreContent(file, snapshot, folder);
    else if (kind === 'link') fs.symlinkSync(Buffer.from(snapshot.target!, 'latin1'), file);
    else if (kind === 'fifo')
      await commandOutput(['mkfifo', '--', file.toString().replace('/self/', `/${process.pid}/`)]);
    // It stays ours alone until it is filled, so that nobody can plant a link in it.
    else fs.mkdirSync(file, 0o700);
  }
  if (kind === 'absent') return;
  for (const [name, child] of snapshot.children ?? []) await restore(childPath(file, name), child, folder, lost);
  setAccess(file, snapshot);
  if (!intact) fs.lutimesSync(file, new Date(), snapshot.mtime! / 1000);
}

/** Removes what a killed run was preparing. */
export async function removeStaged(file: string): Promise<void> {
  if (inspectPath(stagingPathOf(file))) await atPath(file, (pinned) => fs.unlinkSync(stagingPathOf(pinned)));
}

/** Puts back what was at the path. Returns the names of sockets and devices, which cannot be made again. */
export function restorePath({ path: file, before, metadataOnly }: PathUndo, folder: string): Promise<string[]> {
  return atPath(file, async (pinned) => {
    const lost: string[] = [];
    if (!metadataOnly) await restore(Buffer.from(pinned), before, folder, lost);
    else if (fingerprint(pinned, true).kind === before.kind) setAccess(pinned, before);
    else throw problem('not-restorable', `It is no longer a ${before.kind}, and only its owner and mode were kept`);
    if (!metadataOnly && before.kind !== 'absent') await applyDefaultContext(file, before.children !== undefined);
    return lost;
  });
}
