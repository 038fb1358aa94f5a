import fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';
import type { PathUndo } from '../journal/format.ts';
import { childPath, fingerprint, type Snapshot } from '../journal/snapshot.ts';
import { commandOutput } from '../system/command.ts';
import { digestOfFile, piecesOf } from '../system/digest.ts';
import { atPath, inspectPath, removeTree, setAccess } from '../system/pinned-path.ts';
import { besideFile, StagedFile } from '../system/replace-file.ts';
import { asidePathOf, rewriteFile } from '../system/rewrite-file.ts';
import { applyDefaultContext } from '../system/selinux.ts';
import { lastingXattrs } from '../system/xattrs.ts';
import type { HardLinks } from './hard-links.ts';

/** Removes what a killed run was preparing. */
export async function removeStaged(file: string): Promise<void> {
  for (const version of ['new', 'old'] as const) {
    if (!inspectPath(besideFile(Buffer.from(file), version))) continue;
    await atPath(file, (pinned) => fs.unlinkSync(besideFile(Buffer.from(pinned), version)));
  }
}

/** Puts back what was at one path. */
export class Restoration {
  /** What could not be made again. */
  readonly losses: string[] = [];

  constructor(
    private readonly undo: PathUndo,
    /** The journal's. */
    private readonly folder: string,
    private readonly links: HardLinks,
    /** The run kept the file's inode, so the rollback does too. */
    private readonly wasEdited: boolean,
  ) {}

  async run(): Promise<void> {
    const { path: file, before, metadataOnly } = this.undo;
    await atPath(file, async (pinned) => {
      if (!metadataOnly) await this.restore(Buffer.from(pinned), Buffer.from(file), before);
      else if (fingerprint(pinned, true).kind === before.kind) setAccess(pinned, before);
      else throw problem('not-restorable', `It is no longer a ${before.kind}, and only its owner and mode were kept`);
    });
    const hasNoLabel = before.kind !== 'absent' && !before.xattrs && !metadataOnly && !this.wasEdited;
    if (hasNoLabel) await applyDefaultContext(file, before.children !== undefined);
  }

  /** `file` is in a pinned directory, and `name` is its lasting path. */
  private async restore(file: Buffer, name: Buffer, snapshot: Snapshot): Promise<void> {
    const current = fingerprint(file);
    const { kind } = snapshot;
    const intact = current.kind === kind && current.digest === snapshot.digest && current.target === snapshot.target;
    if (!intact) {
      if (current.kind === 'directory') removeTree(file);
      else if (current.kind !== 'absent' && kind !== 'file') fs.unlinkSync(file);

      if (kind === 'absent') return;
      if (kind === 'special') return void this.losses.push(`${name.toString()} was a socket or device`);
      if (kind === 'file') this.restoreFile(file, name, snapshot);
      else if (kind === 'link') fs.symlinkSync(Buffer.from(snapshot.target!, 'latin1'), file);
      else if (kind === 'fifo')
        await commandOutput(['mkfifo', '--', file.toString().replace('/self/', `/${process.pid}/`)]);
      // It stays ours alone until it is filled, so that nobody can plant a link in it.
      else fs.mkdirSync(file, 0o700);
    }
    if (kind === 'absent') return;
    for (const [child, below] of snapshot.children ?? []) {
      await this.restore(childPath(file, child), childPath(name, child), below);
    }
    setAccess(file, snapshot);
    if (!intact) fs.lutimesSync(file, new Date(), snapshot.mtime! / 1000);
  }

  private restoreFile(file: Buffer, name: Buffer, snapshot: Snapshot): void {
    const saved = snapshot.saved === undefined ? undefined : path.join(this.folder, snapshot.saved);
    if (saved && digestOfFile(saved) !== snapshot.digest) throw problem('damaged-journal', `${saved} is damaged`);
    const inline = Buffer.from(snapshot.inline ?? '', 'base64');
    // The run died while a copy stood in for the file.
    const aside = inspectPath(asidePathOf(file));
    if (aside?.isFile() && aside.ino === snapshot.inode) fs.renameSync(asidePathOf(file), file);

    const current = inspectPath(file);
    const inPlace = this.wasEdited && current?.isFile() === true;
    const keepsLinks = inPlace && current.ino === snapshot.inode;
    if (!keepsLinks && this.relink(file, name, snapshot)) return;
    if (inPlace) rewriteFile(file, saved ? fs.readFileSync(saved) : inline);
    else replace(file, snapshot, saved, inline);
    this.links.noteRestored(snapshot, name);
  }

  private relink(file: Buffer, name: Buffer, snapshot: Snapshot): boolean {
    const other = this.links.find(snapshot, path.dirname(this.undo.path));
    if (!other) {
      if (!this.links.hadOtherNames(snapshot)) return false;
      this.losses.push(`${name.toString()} is back as a copy, because its other names have gone or changed`);
      return false;
    }
    const staged = besideFile(file, 'new');
    fs.rmSync(staged, { force: true });
    fs.linkSync(other, staged);
    fs.renameSync(staged, file);
    return true;
  }
}

function replace(file: Buffer, snapshot: Snapshot, saved: string | undefined, inline: Buffer): void {
  const xattrs = snapshot.xattrs ?? (inspectPath(file)?.isFile() ? lastingXattrs(file) : undefined);
  const staged = new StagedFile(file);
  try {
    for (const piece of saved ? piecesOf(saved) : [inline]) staged.write(piece);
    staged.setAccess({ ...snapshot, xattrs });
    staged.commit();
  } catch (error) {
    if (!saved || (error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
    // On a full disk the journal's own copy can still be moved into place, if it is on the same one.
    setAccess(saved, { ...snapshot, xattrs });
    try {
      fs.renameSync(saved, file);
    } catch {
      throw error;
    }
  } finally {
    staged.discard();
  }
}
