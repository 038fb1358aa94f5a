import fs from 'node:fs';
import path from 'node:path';
import type { FileState, Host } from '@bunraku/host';

/** Undefined for what is missing or cannot be looked at, which the read that follows will report. */
function unfollowed(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function targetOf(link: string): string | undefined {
  try {
    return path.resolve(fs.realpathSync.native(path.dirname(link)), fs.readlinkSync(link));
  } catch {
    return undefined;
  }
}

/** A link that is swapped and swapped back is a new one, so this tells it from one that stayed. */
const identityOf = (link: fs.Stats | undefined): string | undefined => link && `${link.ino}:${link.ctimeMs}`;

/**
 * The disk, with a note of every symbolic link on the way to what is asked of it. Paths are not resolved once and for
 * all instead, since catalogs and messages would then name a release's folder, which a deployment may also remove.
 */
export class LinkWatch {
  private readonly links = new Map<string, string | undefined>();
  /** What exists and has been looked at, with the fingerprint that it had if the compiler asked for one. */
  private readonly seen = new Map<string, string | undefined>();

  constructor(private readonly disk: Host) {}

  /** Whether any link is not the one that was first passed through. */
  get swapped(): boolean {
    for (const [link, identity] of this.links) if (identityOf(unfollowed(link)) !== identity) return true;
    return false;
  }

  stat(file: string): FileState | undefined {
    this.pass(path.dirname(file));
    const state = this.disk.stat(file);
    if (state && this.seen.get(file) !== state.fingerprint) {
      this.examine(file);
      this.seen.set(file, state.fingerprint);
    }
    return state;
  }

  private pass(file: string): void {
    const folder = path.dirname(file);
    if (this.seen.has(file) || folder === file) return;
    this.pass(folder);
    this.examine(file);
  }

  private examine(file: string): void {
    const found = unfollowed(file);
    if (found) this.seen.set(file, undefined);
    if (!found?.isSymbolicLink() || this.links.has(file)) return;
    this.links.set(file, identityOf(found));
    const target = targetOf(file);
    if (target !== undefined) this.pass(target);
  }
}
