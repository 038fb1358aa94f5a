import { checkHolder, type Deployment, type Store, type Switch } from '@bunraku/store';
import { problem } from '@bunraku/values';
import { ModuleCache, type CacheSettings, type CacheWatcher } from '../cache/module-cache.ts';
import { publicUrl } from '../cache/urls.ts';
import { Builder, type BuildSettings, type Built } from './builder.ts';
import { recipeOf } from './recipe.ts';
import { branchesOf, soleBranch, type Branch, type ControlSource } from './sources.ts';
import { Versions } from './versions.ts';

const MAX_ATTEMPTS = 5;

export interface DeploySettings extends BuildSettings, Pick<CacheWatcher, 'progress'> {
  readonly cache: CacheSettings;
  readonly sources: readonly ControlSource[];
  /** How many versions of an environment outlast their use. */
  readonly keep: number;
  /** Puts aside an environment that was deployed by other means, where otherwise it is refused. */
  readonly takeOver?: boolean | undefined;
}

export type Outcome = { readonly environment: string } & (
  | { readonly status: 'deployed' | 'unchanged' | 'reverted'; readonly id: string }
  | { readonly status: 'removed' }
  | { readonly status: 'failed'; readonly error: unknown }
);

/** The sources at one moment. */
interface Listing {
  /** As they were just before. What has gone live since may be newer than these branches, which then must not replace it. */
  readonly before: readonly Deployment[];
  readonly branches: readonly Branch[];
  readonly cache: ModuleCache;
}

/** Builds versions of environments from git, and switches between them. */
export class Deployer {
  readonly versions: Versions;
  private readonly builder: Builder;

  constructor(
    private readonly store: Store,
    private readonly settings: DeploySettings,
  ) {
    this.versions = new Versions(store, settings.compiler.environmentpath, () => settings.cache, settings.log);
    this.builder = new Builder(store, this.versions.shelf, settings);
  }

  /** Builds and validates the head of an environment's branch. It is not made live. */
  async build(name: string): Promise<Built> {
    const { branches, cache } = await this.list([name]);
    const branch = soleBranch(environmentNamed(name, branches), branches);
    this.checkOwnership(branch.environment);
    return this.builder.build(branch, cache);
  }

  /** Changes what is live, records who did, and prunes. False if `from` is not what is live. */
  async switch(change: Omit<Switch, 'actor'>): Promise<boolean> {
    const { store, versions, settings } = this;
    const { environment, to } = change;
    // So that it is known to be at hand before any node is sent to it.
    if (to !== null) await versions.find(environment, to);
    if (!(await store.deploys.switch({ ...change, actor: settings.actor }))) return false;
    await this.settle(environment);
    return true;
  }

  /** Each of the named environments or branches, or else all. One that fails does not stop the others. */
  async *deploy(names: readonly string[], { purges = true } = {}): AsyncGenerator<Outcome> {
    const listing = await this.list(names);
    const { before, branches, cache } = listing;
    const all = branches.map(({ environment }) => environment);
    const chosen = new Set(names.length > 0 ? names.map((name) => environmentNamed(name, branches)) : all);
    for (const environment of chosen) yield await orFailure(environment, this.deployOne(environment, listing));
    for (const { environment, live } of names.length === 0 && purges ? before : []) {
      if (live === null || chosen.has(environment) || !(await this.isFromSources(environment, live))) continue;
      yield await orFailure(environment, this.remove(environment, live));
    }
    await cache.sweep();
  }

  /** Goes back to the version that was live before this one. */
  async revert(environment: string): Promise<Outcome> {
    const { deploys } = this.store;
    const from = (await deploys.get(environment))?.live;
    if (!from) throw problem('not-deployed', `The environment '${environment}' has no live version`);
    this.checkOwnership(environment);
    const line = (await deploys.versions(environment)).filter(({ id, position }) => id !== from && position !== null);
    const [earlier] = line.sort((a, b) => b.position! - a.position!);
    if (!earlier) throw problem('no-earlier-version', `The environment '${environment}' has no version before ${from}`);
    const { id } = earlier;
    const change = { environment, from, to: id, isBack: true, kind: 'revert', detail: `${from} to ${id}` };
    if (await this.switch(change)) return { environment, status: 'reverted', id };
    throw overtaken(environment);
  }

  private async deployOne(environment: string, first: Listing): Promise<Outcome> {
    for (let attempt = 0, listing = first; attempt < MAX_ATTEMPTS; attempt++, listing = await this.list()) {
      const branch = soleBranch(environment, listing.branches);
      const before = listing.before.find((deployment) => deployment.environment === environment);
      if (before) checkHolder(before);
      this.checkOwnership(environment);
      const { id, replaces } = await this.builder.build(branch, listing.cache);
      if (id === replaces) {
        await this.settle(environment);
        return { environment, status: 'unchanged', id };
      }
      const origin = `${branch.name} of ${publicUrl(branch.source.url)}`;
      const detail = `${id} from ${origin}${this.settings.force ? ', forced' : ''}`;
      const change = { environment, from: before?.live ?? null, to: id, kind: 'deploy', detail };
      if (await this.switch(change)) return { environment, status: 'deployed', id };
    }
    throw overtaken(environment);
  }

  private async remove(environment: string, from: string): Promise<Outcome> {
    const change = { environment, from, to: null, kind: 'remove', detail: 'its branch is gone' };
    if (await this.switch(change)) return { environment, status: 'removed' };
    throw overtaken(environment);
  }

  /** Brings the disk in line with the store. */
  private async settle(environment: string): Promise<void> {
    const { store, versions, settings } = this;
    const foreign = settings.takeOver ? versions.shelf.foreign(environment) : undefined;
    if (foreign !== undefined) {
      settings.log({ level: 'notice', message: `Moved ${foreign} to ${versions.shelf.putAside(foreign)}` });
    }
    await versions.follow(environment);
    await store.deploys.prune(environment, settings.keep);
    await versions.sweep([environment]);
  }

  private checkOwnership(environment: string): void {
    const foreign = this.versions.shelf.foreign(environment);
    if (foreign === undefined || this.settings.takeOver) return;
    throw problem('foreign-environment', `${foreign} was not made by bunraku deploy`, {
      hint: 'With --take-over it is put aside, and kept, once the new version is ready.',
    });
  }

  private async isFromSources(environment: string, live: string): Promise<boolean> {
    const version = await this.store.deploys.version(environment, live);
    const url = version && recipeOf(version).url;
    const isOurs = this.versions.shelf.foreign(environment) === undefined;
    return isOurs && this.settings.sources.some((source) => publicUrl(source.url) === url);
  }

  /** Warns of the `wanted` branches' names; of all if that is empty, and of none without it. */
  private async list(wanted?: readonly string[]): Promise<Listing> {
    const { settings } = this;
    const isShown = (names: readonly string[]): boolean =>
      wanted !== undefined && (wanted.length === 0 || names.some((name) => wanted.includes(name)));
    const before = await this.store.deploys.all();
    const cache = new ModuleCache(settings.cache, settings);
    const branches = await Promise.all(
      settings.sources.map((source) => branchesOf(source, cache, settings.log, isShown)),
    );
    return { before, cache, branches: branches.flat() };
  }
}

/** People name an environment by its branch too. */
function environmentNamed(name: string, branches: readonly Branch[]): string {
  const found = branches.find(({ environment }) => environment === name) ?? branches.find((each) => each.name === name);
  return found?.environment ?? name;
}

const orFailure = (environment: string, work: Promise<Outcome>): Promise<Outcome> =>
  work.catch((error: unknown) => ({ environment, status: 'failed', error }));

const overtaken = (environment: string): Error =>
  problem('deploy-overtaken', `Another deploy changed '${environment}' meanwhile`);
