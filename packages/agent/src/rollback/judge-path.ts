// Tells a run's own work from what has been done since.
import fs from 'node:fs';
import path from 'node:path';
import type { PathUndo } from '../journal/format.ts';
import { childPath, fingerprint, isSame, isUnedited, type Snapshot } from '../journal/snapshot.ts';
import { digestOf } from '../system/digest.ts';
import { inspectPath } from '../system/pinned-path.ts';

/** `presumed` is taken for the run's work only because of when it changed. */
export type Verdict = 'as before' | 'as left' | 'presumed' | 'edited';

export interface Evidence {
  /** What the change left; undefined if the run died during it. */
  readonly after: Snapshot | undefined;
  /** What earlier changes to the path left, to which a power cut may have taken it back. */
  readonly earlier: readonly Snapshot[];
  /** The last moment at which the run may have been at work on it. */
  readonly deadline: number;
  /** The paths that a preview only pretends to have removed. */
  readonly gone: ReadonlySet<string>;
}

function holdsAll(file: Buffer, snapshot: Snapshot, metadataOnly?: boolean): boolean {
  if (!isSame(fingerprint(file, metadataOnly), snapshot)) return false;
  return snapshot.children?.every(([name, child]) => holdsAll(childPath(file, name), child)) ?? true;
}

/** Whether a tree, of which a part may be missing, has only what the snapshot has. */
function isPartOf(file: Buffer, snapshot: Snapshot): boolean {
  const current = fingerprint(file);
  if (current.kind === 'absent') return true;
  if (current.kind !== 'directory' || snapshot.kind !== 'directory') return isUnedited(current, snapshot);
  return snapshot.children?.every(([name, child]) => isPartOf(childPath(file, name), child)) ?? true;
}

export function judgePath(undo: PathUndo, { after, earlier, deadline, gone }: Evidence): Verdict {
  const { before, metadataOnly, becomes } = undo;
  const file = Buffer.from(undo.path);
  if (holdsAll(file, before, metadataOnly)) return 'as before';
  if (after && !before.children && isSame(before, after)) return 'as before';
  const current = fingerprint(file, metadataOnly);
  if (current.kind === 'directory' && before.kind !== 'directory') {
    if (fs.readdirSync(file).some((name) => !gone.has(path.join(undo.path, name)))) return 'edited';
    // Its own time says nothing, since the rollback has just emptied it.
    if (!after) return 'as left';
  }
  if (before.children && current.kind === 'directory') return isPartOf(file, before) ? 'as left' : 'edited';
  if ([after, ...earlier].some((left) => left && isUnedited(current, left))) return 'as left';

  const isInTime = (inspectPath(file)?.ctimeMs ?? 0) <= deadline;
  // A run that wrote format 1 named new files before their content was on the disk.
  const isHollow = before.kind === 'absent' && current.digest === digestOf('');
  if (isHollow && (after ? current.mtime === after.mtime : isInTime)) return 'as left';
  if (after) return 'edited';
  if (current.digest !== undefined && becomes !== undefined) {
    return current.digest === becomes || current.digest === before.digest ? 'as left' : 'edited';
  }
  if (!isInTime) return 'edited';
  return current.digest === undefined ? 'as left' : 'presumed';
}
