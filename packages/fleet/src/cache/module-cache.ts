import { setMaxListeners } from 'node:events';
import path from 'node:path';
import { Slots } from '@bunraku/site/pool';
import { DiagnosticError, messageOf, problem, type Log } from '@bunraku/values';
import { Additions } from './additions.ts';
import * as folders from './folders.ts';
import { Forge, forgeUrlOf, PUBLIC_FORGE } from './forge.ts';
import type { GitAccess } from './git.ts';
import { Installation } from './installation.ts';
import { Mirror } from './mirror.ts';
import { keyOf, type LockedModule, type Origin, type Wanted, type WantedModule } from './origins.ts';
import { Trees } from './trees.ts';
import { folderNameOf, Logins, publicUrl } from './urls.ts';

const PARALLEL_DOWNLOADS = 8;
const UNUSED_FOR_MS = 30 * 86_400_000;

export interface CacheSettings {
  readonly folder: string;
  /** Wins over the one that a module names, unless `allowsOverride`. */
  readonly forge?: string | undefined;
  readonly allowsOverride?: boolean | undefined;
  /** For that Forge alone, or for the public one if none is set. */
  readonly forgeToken?: string | undefined;
  readonly forgeProxy?: string | undefined;
  readonly git?: GitAccess | undefined;
  /** By public URL. */
  readonly repositories?: Readonly<Record<string, GitAccess>> | undefined;
  /** URLs with their passwords, which stand in for the same URLs without. */
  readonly logins?: readonly string[] | undefined;
  readonly parallel?: number | undefined;
}

export interface CacheWatcher {
  readonly log?: Log | undefined;
  readonly progress?: ((what: string, done: number, total: number) => void) | undefined;
}

function kept<Item>(items: Map<string, Item>, key: string, make: () => Item): Item {
  if (!items.has(key)) items.set(key, make());
  return items.get(key)!;
}

async function removeUnused(cache: string): Promise<void> {
  folders.sweepDrafts(path.join(cache, 'git'));
  for (const parent of ['modules', 'views'].map((name) => path.join(cache, name))) {
    folders.sweepDrafts(parent);
    for (const entry of folders.namesIn(parent).map((name) => path.join(parent, name))) {
      if (folders.isOlderThan(entry, UNUSED_FOR_MS)) await folders.discard(entry);
    }
  }
}

/**
 * Repositories, releases and their unpacked files, which any number of processes may share. One instance asks each
 * remote what is newest only once, so it is for one job.
 */
export class ModuleCache {
  readonly logins = new Logins();
  private readonly mirrors = new Map<string, Mirror>();
  private readonly forges = new Map<string, Forge>();
  private readonly additions = new Additions();
  private readonly trees: Trees;
  /** The trees that this job has made, or found sound. */
  private readonly sound = new Map<string, Promise<void>>();
  private readonly slots: Slots;

  constructor(
    readonly settings: CacheSettings,
    private readonly watcher: CacheWatcher = {},
  ) {
    this.trees = new Trees(path.join(settings.folder, 'modules'), this.additions);
    this.slots = new Slots(settings.parallel ?? PARALLEL_DOWNLOADS);
    for (const url of settings.logins ?? []) this.logins.learn(url);
    if (settings.forge !== undefined) this.logins.learn(forgeUrlOf(settings.forge));
  }

  mirror(given: string): Mirror {
    const { folder, git, repositories } = this.settings;
    const shown = this.logins.learn(given);
    const url = this.logins.complete(shown);
    const make = (): Mirror =>
      new Mirror(
        path.join(folder, 'git', folderNameOf(shown)),
        url,
        { ...git, ...repositories?.[shown] },
        this.additions,
      );
    return kept(this.mirrors, url, make);
  }

  /** Where a module is to come from, without a password, which is remembered. */
  urlOf(wanted: Wanted): string {
    const { forge, allowsOverride } = this.settings;
    if (wanted.kind === 'git') return this.logins.learn(wanted.url);
    return this.logins.learn(
      forgeUrlOf((allowsOverride ? wanted.forge : forge) ?? forge ?? wanted.forge ?? PUBLIC_FORGE),
    );
  }

  /** Settles what each module stands for, and fetches it. One that names no version stays as it is in `inUse`. */
  lock(modules: readonly WantedModule[], inUse: readonly LockedModule[] = []): Promise<LockedModule[]> {
    const releases = inUse.flatMap(({ origin }) => (origin.kind === 'forge' ? [origin] : []));
    const versions = new Map(releases.map(({ slug, version }) => [slug, version]));
    return this.each(modules, async ({ name, folder, excludeSpec, wanted }) => {
      const url = this.urlOf(wanted);
      const origin: Origin =
        wanted.kind === 'git'
          ? { kind: 'git', url, commit: await this.mirror(url).resolve(wanted, (commit) => this.trees.has(commit)) }
          : await this.forge(url).resolve(wanted.slug, wanted.version ?? versions.get(wanted.slug) ?? 'latest');
      if (this.has(origin)) this.trees.markUsed(keyOf(origin));
      else await this.ensure(origin, false);
      return { name, folder, excludeSpec, origin };
    });
  }

  /** Puts modules into their folders below `root`, in place of what is there. */
  install(modules: readonly LockedModule[], root: string): Promise<void> {
    return this.installing(root, (installation) => installation.finish(modules, root));
  }

  /** For installing in steps. Their work is done in a hidden folder in `parent`. */
  installing<Result>(parent: string, work: (installation: Installation) => Promise<Result>): Promise<Result> {
    return this.additions.gather(() => Installation.use(parent, this.trees, (modules) => this.treesOf(modules), work));
  }

  /** For when all modules have been fetched and put in place, and the disk would otherwise be idle. */
  beginFlush(): void {
    this.additions.beginFlush();
  }

  /** Whether a module's files are here, so that `treesOf` most likely needs no network. */
  has(origin: Origin): boolean {
    return this.trees.has(keyOf(origin));
  }

  /** The folders in the cache that hold the modules' files. They are only to be read. */
  async treesOf(modules: readonly LockedModule[]): Promise<string[]> {
    const keys = modules.map(({ origin }) => keyOf(origin));
    const edited = await this.trees.edited(
      [...new Set(keys)].filter((key) => !this.sound.has(key) && this.trees.has(key)),
    );
    await this.each(modules, ({ origin }) => this.ensure(origin, edited.has(keyOf(origin))));
    return keys.map((key) => this.trees.filesOf(key));
  }

  /** The path of a file that lasts as long as the cache's copy of a module does. */
  noteOn(origin: Origin, name: string): string {
    return this.trees.noteOn(keyOf(origin), name);
  }

  /**
   * Tidies this job's repositories, and removes the files of modules that nothing has asked for in a month. Installed
   * modules have links of their own, and lose nothing. A failure is only logged.
   */
  async sweep(): Promise<void> {
    const { folder } = this.settings;
    const warn = (error: unknown): void =>
      this.watcher.log?.({ level: 'warning', message: `Could not tidy ${folder}: ${messageOf(error)}` });
    for (const mirror of this.mirrors.values()) await mirror.tidy().catch(warn);
    await removeUnused(folder).catch(warn);
  }

  private ensure(origin: Origin, isEdited: boolean): Promise<void> {
    const key = keyOf(origin);
    return kept(this.sound, key, async () => {
      const fill = (folder: string): Promise<void> => this.fill(origin, folder);
      if (isEdited) await this.trees.mend(key, fill);
      else if (this.trees.has(key)) this.trees.markUsed(key);
      else await this.trees.make(key, fill);
    });
  }

  private async fill(origin: Origin, folder: string): Promise<void> {
    if (origin.kind === 'git') return this.mirror(origin.url).checkOut(origin.commit, folder);
    const [archive, { unpackModule }] = await Promise.all([
      this.forge(origin.url).archive(origin),
      import('./archive.ts'),
    ]);
    const leftOut = await unpackModule(archive, folder);
    if (leftOut.length === 0) return;
    const message = `${origin.slug} ${origin.version} is installed without its links: ${JSON.stringify(leftOut)}`;
    this.watcher.log?.({ level: 'warning', message });
  }

  private forge(shown: string): Forge {
    const { folder, forge = PUBLIC_FORGE, forgeToken, forgeProxy: proxy } = this.settings;
    const token = shown === publicUrl(forgeUrlOf(forge)) ? forgeToken : undefined;
    const url = this.logins.complete(shown);
    return kept(
      this.forges,
      url,
      () => new Forge(path.join(folder, 'forge', folderNameOf(shown)), url, { proxy, token }),
    );
  }

  /** Several at a time. After a failure no more are begun, and those that have begun end first. */
  private async each<Module extends Pick<WantedModule, 'name' | 'at'>, Result>(
    modules: readonly Module[],
    work: (module: Module) => Promise<Result>,
  ): Promise<Result[]> {
    const failure = new AbortController();
    setMaxListeners(modules.length, failure.signal);
    let done = 0;
    const one = async (module: Module): Promise<Result> => {
      try {
        return await work(module);
      } catch (error) {
        const { code = 'module-failed', hint } = error instanceof DiagnosticError ? error.diagnostic : {};
        failure.abort(
          problem(code, `Could not get the module ${module.name}: ${messageOf(error)}`, { at: module.at, hint }),
        );
        throw error;
      } finally {
        this.watcher.progress?.('modules', ++done, modules.length);
      }
    };
    const results = modules.map((module) => this.slots.run(() => one(module), failure.signal));
    await Promise.allSettled(results);
    failure.signal.throwIfAborted();
    return Promise.all(results);
  }
}
