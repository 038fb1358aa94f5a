import path from 'node:path';
import type { CodeVersion } from '@bunraku/site';
import type { Store } from '@bunraku/store';
import { DiagnosticError, messageOf, problem, type Log } from '@bunraku/values';
import { publish, withDraft } from '../cache/folders.ts';
import type { CacheSettings, ModuleCache } from '../cache/module-cache.ts';
import { leaveMarks } from './marks.ts';
import { recipeOf, type Recipe } from './recipe.ts';
import { Shelf } from './shelf.ts';

/** A version that could not be built is not tried again for every request. */
const RETRY_AFTER_MS = 5000;

/** The store's versions on this machine. One that another machine deployed is built here when it is first needed. */
export class Versions {
  readonly shelf: Shelf;
  private readonly building = new Map<string, Promise<boolean>>();

  /** The cache's settings are asked for at each build. */
  constructor(
    private readonly store: Store,
    environmentpath: readonly string[],
    private readonly cacheSettings: () => CacheSettings | Promise<CacheSettings>,
    private readonly log: Log,
  ) {
    this.shelf = new Shelf(environmentpath);
  }

  /** The code that a node gets. An environment that `deploy` does not keep is whatever has its name on disk. */
  async servedTo(environment: string, node: string): Promise<CodeVersion> {
    if (!/^\w+$/.test(environment) || this.shelf.foreign(environment) !== undefined) return { environment };
    const id = await this.store.deploys.servedTo(environment, node);
    const version = id === undefined ? undefined : await this.find(environment, id);
    // A config_version script goes through the link. If that cannot be made, `sync` says why.
    if (version && this.shelf.linked(environment) !== id) await this.follow(environment).catch(() => undefined);
    return version ?? { environment };
  }

  /** Undefined if there is no such version, or not any more. */
  async find(environment: string, id: string): Promise<CodeVersion | undefined> {
    if (!/^\w+$/.test(environment) || !/^[\da-f]{12}-[\da-f]{12}$/.test(id)) return undefined;
    const isHere = this.shelf.has(environment, id) || (await this.buildOnce(environment, id));
    return isHere ? this.shelf.codeVersion(environment, id) : undefined;
  }

  /** Has the environment's link follow the store, which another deploy may change meanwhile. */
  async follow(environment: string): Promise<void> {
    for (let linked; ;) {
      const live = (await this.store.deploys.get(environment))?.live ?? null;
      if (live === linked || this.shelf.foreign(environment) !== undefined) return;
      if (live === null || (await this.find(environment, live))) this.shelf.link(environment, live);
      linked = live;
    }
  }

  /** Brings the disk in line with the store. One environment's failure does not hold up the others. */
  async sync(): Promise<void> {
    const all = await this.store.deploys.all();
    const failures: unknown[] = [];
    for (const { environment, live } of all) {
      if ((this.shelf.linked(environment) ?? null) === live) continue;
      await this.follow(environment).catch((error: unknown) => failures.push(error));
    }
    await this.sweep(all.map(({ environment }) => environment));
    if (failures.length > 0) throw failures[0];
  }

  /** Removes the folders of versions that the store has pruned. */
  async sweep(environments: readonly string[]): Promise<void> {
    // The disk is read first: a version is in the store before its folder appears.
    const found = environments.map((environment) => [environment, this.shelf.ids(environment)] as const);
    if (found.every(([, ids]) => ids.length === 0)) return;
    const kept = new Set((await this.store.deploys.kept()).map(({ id }) => id));
    for (const [environment, ids] of found) {
      const pruned = ids.filter((id) => !kept.has(id));
      await this.shelf.remove(environment, pruned);
    }
  }

  private buildOnce(environment: string, id: string): Promise<boolean> {
    const key = `${environment}/${id}`;
    const forget = (): boolean => this.building.delete(key);
    if (!this.building.has(key)) {
      const build = this.build(environment, id);
      this.building.set(key, build);
      build.then(forget, () => setTimeout(forget, RETRY_AFTER_MS).unref());
    }
    return this.building.get(key)!;
  }

  private async build(environment: string, id: string): Promise<boolean> {
    const stored = await this.store.deploys.version(environment, id);
    if (!stored) return false;
    try {
      const { ModuleCache } = await import('../cache/module-cache.ts');
      const cache = new ModuleCache(await this.cacheSettings(), { log: this.log });
      await withDraft(this.shelf.folderOf(environment), async (draft) => {
        await this.write(recipeOf(stored), draft, cache);
        await publish(draft, this.shelf.folderOf(environment, id));
      });
      // Nodes are waiting for the version, and need not wait for this.
      void cache.sweep();
    } catch (error) {
      throw problem('version-unavailable', `Could not build version ${id} of '${environment}': ${messageOf(error)}`);
    }
    return true;
  }

  private async write(recipe: Recipe, folder: string, cache: ModuleCache): Promise<void> {
    const { url, branch, commit, puppetfile, modules } = recipe;
    const { readPuppetfile } = await import('../puppetfile/puppetfile.ts');
    await cache.mirror(url).checkOut(commit, folder);
    try {
      // Only for the passwords in its URLs, which the recipe lacks.
      for (const { wanted } of readPuppetfile(path.join(folder, puppetfile), { branch })) cache.urlOf(wanted);
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
    }
    await cache.install(modules, folder);
    leaveMarks(folder, recipe, cache.mirror(url).folder);
  }
}
