import fs from 'node:fs';
import path from 'node:path';
import type { CodeVersion } from '@bunraku/site';
import { problem } from '@bunraku/values';
import { discard, draftIn, isDraft, isThere, namesIn, sweepDrafts } from '../cache/folders.ts';

const VERSIONS = '.versions';
const REPLACED = '.replaced';

/**
 * The versions on this machine's disk: `.versions/NAME/ID` in the first folder of `environmentpath`, and beside that a
 * link `NAME` to the live one, for whatever reads environments by their names.
 */
export class Shelf {
  constructor(private readonly environmentpath: readonly string[]) {}

  folderOf(environment: string, id = ''): string {
    return path.join(this.base, VERSIONS, environment, id);
  }

  has(environment: string, id: string): boolean {
    return fs.existsSync(this.folderOf(environment, id));
  }

  codeVersion(environment: string, id: string): CodeVersion {
    return { environment, root: this.folderOf(environment, id), deployed: { id, link: this.linkOf(environment) } };
  }

  /** The version that the environment's link leads to. */
  linked(environment: string): string | undefined {
    const link = this.linkOf(environment);
    const target = fs.lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() ? fs.readlinkSync(link) : '';
    return path.dirname(target) === path.join(VERSIONS, environment) ? path.basename(target) : undefined;
  }

  /** The folder of an environment that was put there by other means. It is served as it is, and never touched. */
  foreign(environment: string): string | undefined {
    if (this.environmentpath.length === 0 || this.linked(environment) !== undefined) return undefined;
    const found = this.environmentpath.map((folder) => path.join(folder, environment)).find(isThere);
    // The link may have been made since the first look.
    return this.linked(environment) === undefined ? found : undefined;
  }

  /** Points the link at a version in one step, or with null removes it. */
  link(environment: string, id: string | null): void {
    if ((this.linked(environment) ?? null) === id || this.foreign(environment) !== undefined) return;
    if (id === null) return fs.rmSync(this.linkOf(environment), { force: true });
    const draft = draftIn(this.folderOf(environment));
    fs.symlinkSync(path.join(VERSIONS, environment, id), draft);
    fs.renameSync(draft, this.linkOf(environment));
  }

  /** Moves a foreign environment out of the way, and gives where it now is. */
  putAside(folder: string): string {
    const stamp = new Date().toISOString().replaceAll(/\D/g, '');
    const aside = path.join(path.dirname(folder), REPLACED, stamp, path.basename(folder));
    fs.mkdirSync(path.dirname(aside), { recursive: true });
    fs.renameSync(folder, aside);
    return aside;
  }

  ids(environment: string): string[] {
    return namesIn(this.folderOf(environment)).filter((name) => !isDraft(name));
  }

  async remove(environment: string, ids: readonly string[]): Promise<void> {
    for (const id of ids) if (id !== this.linked(environment)) await discard(this.folderOf(environment, id));
    sweepDrafts(this.folderOf(environment));
  }

  private get base(): string {
    if (this.environmentpath[0] === undefined) throw problem('bad-setting', 'The setting environmentpath is empty');
    return this.environmentpath[0];
  }

  private linkOf(environment: string): string {
    return path.join(this.base, environment);
  }
}
