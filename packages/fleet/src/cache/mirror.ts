import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';
import type { Additions } from './additions.ts';
import { draftIn, namesIn, remove, writeWhole } from './folders.ts';
import { askGit, git, type GitAccess } from './git.ts';
import type { WantedFromGit } from './origins.ts';
import { packedRefsOf, parseRefs, type Refs } from './refs.ts';
import { publicUrl } from './urls.ts';

export const FULL_COMMIT = /^(?:[\da-f]{40}|[\da-f]{64})$/;
/** Also as `git describe` prints it. */
const SHORT_COMMIT = /^(?:\w.*-g)?[\da-f]{4,64}$/i;
const LISTING = 'remote-refs';
const FETCHED = 'refs/fetched';
/** Each fetch leaves objects and refs of its own, which slow the later ones. */
const [MAX_FETCHES, KEPT_FETCHES] = [200, 50];

/**
 * The objects of one repository. Its refs are listed in a file, and each fetch writes new ones: processes then
 * share it without git's locks, which one that is killed would leave behind. The remote is asked at most once.
 */
export class Mirror {
  /** Commits that the remote has named for the first time, and that are most likely not here. */
  private readonly news = new Set<string>();
  private cloning: Promise<Refs | undefined> | undefined;
  private asking: Promise<Refs> | undefined;
  private fetching: Promise<unknown> | undefined;

  constructor(
    readonly folder: string,
    private readonly url: string,
    private readonly access: GitAccess,
    private readonly additions: Additions,
  ) {}

  /** As the remote has them now. */
  async branches(): Promise<Map<string, string>> {
    const heads = [...(await this.currentRefs())].filter(([name]) => name.startsWith('refs/heads/'));
    return new Map(heads.map(([name, commit]) => [name.slice('refs/heads/'.length), commit]));
  }

  /** Brings the clone's own branches up to date, for other programs to read. Nothing here depends on them. */
  async showBranches(): Promise<void> {
    await this.git(['fetch', '--quiet', '--prune', '--', publicUrl(this.url), '+refs/heads/*:refs/heads/*']);
  }

  /** A tag or a commit that is known here needs no network. Nor does a commit that `isKept` elsewhere. */
  async resolve({ refs, prefersBranch }: WantedFromGit, isKept: (commit: string) => boolean): Promise<string> {
    for (const ref of refs) {
      if (FULL_COMMIT.test(ref) && isKept(ref)) return ref;
      const commit = await this.find(ref, prefersBranch ?? false);
      if (commit !== undefined) return commit;
    }
    const names = refs.map((ref) => `'${ref}'`).join(' or ');
    if (refs.length > 0) throw problem('unknown-ref', `${publicUrl(this.url)} has no branch, tag or commit ${names}`);
    throw problem('unknown-ref', 'There is no branch for :control_branch to follow', { hint: 'Give :default_branch.' });
  }

  /** Writes a commit's files into an empty folder. Not `git archive`, which leaves out what is marked export-ignore. */
  async checkOut(commit: string, folder: string): Promise<void> {
    await this.clone();
    const index = draftIn(path.dirname(this.folder));
    const variables = { GIT_WORK_TREE: folder, GIT_INDEX_FILE: index };
    const write = (): Promise<string> =>
      this.git(['read-tree', '--reset', '-u', commit], variables).finally(() => remove(index));
    if (this.news.delete(commit)) await this.fetch(commit).catch(() => undefined);
    try {
      await write();
    } catch {
      if ((await this.fetchCommit(commit)) === undefined)
        throw problem('unknown-ref', `${publicUrl(this.url)} has no commit ${commit}`);
      await write();
    }
  }

  /** Packs what many fetches have left. No object is dropped, and unlike `git gc` it takes no lock. */
  async tidy(): Promise<void> {
    const fetches = namesIn(path.join(this.place, FETCHED)).sort();
    if (fetches.length <= MAX_FETCHES) return;
    // First, so that other processes see no need to do the same.
    for (const name of fetches.slice(0, -KEPT_FETCHES)) remove(path.join(this.place, FETCHED, name));
    await this.git(['repack', '-a', '-d', '-n', '--keep-unreachable', '--no-write-bitmap-index', '--quiet']);
  }

  private async find(ref: string, prefersBranch: boolean): Promise<string | undefined> {
    const cloned = await this.clone();
    if (FULL_COMMIT.test(ref)) return cloned && [...cloned.values()].includes(ref) ? ref : this.obtain(ref);
    const [tag, branch] = [`refs/tags/${ref}`, `refs/heads/${ref}`];
    const known = cloned ?? parseRefs(this.lastListing());
    const mayBeCommit = SHORT_COMMIT.test(ref) && !known.has(branch);
    if (!(prefersBranch && known.has(branch))) {
      const pinned = known.get(tag) ?? (ref.startsWith('refs/tags/') ? known.get(ref) : undefined);
      const commit = pinned ?? (mayBeCommit ? await this.commitOf(ref) : undefined);
      if (commit !== undefined) return commit;
    }
    const current = await this.currentRefs();
    const names = [ref, `refs/${ref}`, ...(prefersBranch ? [branch, tag] : [tag, branch])];
    const name = names.find((each) => current.has(each));
    if (name !== undefined) return current.get(name);
    return mayBeCommit ? this.obtain(ref) : undefined;
  }

  /** Fetches a commit unless it is here. Gives its full name. */
  private async obtain(revision: string): Promise<string | undefined> {
    await this.clone();
    return (await this.commitOf(revision)) ?? this.fetchCommit(revision);
  }

  private async fetchCommit(revision: string): Promise<string | undefined> {
    // No branch need lead to it any more, but not every server gives a commit by its name.
    if (FULL_COMMIT.test(revision)) await this.fetch(revision).catch(() => undefined);
    return (
      (await this.commitOf(revision)) ??
      (this.fetching ??= this.fetch('refs/heads/*', 'refs/tags/*')).then(() => this.commitOf(revision))
    );
  }

  /** The refs that this leaves only tell later fetches what is here. */
  private fetch(...names: string[]): Promise<string> {
    const own = `${FETCHED}/${Date.now()}-${randomUUID()}`;
    const specs = names.map((name) => `${name}:${own}/${name}`);
    return this.git(['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--', publicUrl(this.url), ...specs]);
  }

  /** The clone may still have a branch of that name, such as 1234, which the remote has deleted. */
  private async commitOf(revision: string): Promise<string | undefined> {
    const commit = await askGit([`--git-dir=${this.place}`, 'rev-parse', '--verify', '-q', `${revision}^{commit}`]);
    const isName = !FULL_COMMIT.test(revision) && !commit?.startsWith(revision.replace(/^.*-g/, '').toLowerCase());
    return isName ? undefined : commit;
  }

  private get place(): string {
    return this.additions.placeOf(this.folder);
  }

  private lastListing(): string {
    return fs.readFileSync(path.join(this.place, LISTING), 'utf8');
  }

  private currentRefs(): Promise<Refs> {
    const ask = async (): Promise<Refs> => {
      const cloned = await this.clone();
      if (cloned) return cloned;
      const listing = await this.git(['ls-remote', '--', publicUrl(this.url)]);
      const [refs, before] = [parseRefs(listing), this.lastListing()];
      if (listing === before) return refs;
      const known = new Set(parseRefs(before).values());
      for (const commit of refs.values()) if (!known.has(commit)) this.news.add(commit);
      writeWhole(path.join(this.place, LISTING), listing);
      return refs;
    };
    return (this.asking ??= ask());
  }

  /** If it had to be made, gives the refs that it found. Another process's clone, which may know less, can still win. */
  private clone(): Promise<Refs | undefined> {
    const { folder, url, access } = this;
    const make = async (draft: string): Promise<Refs> => {
      // It is flushed as a whole.
      const clone = ['-c', 'core.fsync=none', 'clone', '--mirror', '--quiet', '--template='];
      await git([...clone, '--', publicUrl(url), draft], { ...access, url });
      const listing = packedRefsOf(draft) ?? (await askGit([`--git-dir=${draft}`, 'show-ref', '--head', '-d']));
      if (listing === undefined) throw problem('empty-repository', `${publicUrl(url)} has no commits`);
      fs.writeFileSync(path.join(draft, LISTING), listing);
      return parseRefs(listing);
    };
    return (this.cloning ??= fs.existsSync(this.place) ? Promise.resolve(undefined) : this.additions.add(folder, make));
  }

  private git(args: readonly string[], variables: NodeJS.ProcessEnv = {}): Promise<string> {
    return git([`--git-dir=${this.place}`, ...args], { ...this.access, url: this.url, variables });
  }
}
