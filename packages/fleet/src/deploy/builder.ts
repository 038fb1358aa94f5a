import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import type { CodeVersion } from '@bunraku/site';
import type { Store } from '@bunraku/store';
import { DiagnosticError, logEntryOf, problem, type Diagnostic, type Log } from '@bunraku/values';
import { flush } from '../cache/flush.ts';
import { giveName, withDraft } from '../cache/folders.ts';
import type { Installation } from '../cache/installation.ts';
import type { ModuleCache } from '../cache/module-cache.ts';
import type { LockedModule } from '../cache/origins.ts';
import { publicUrl } from '../cache/urls.ts';
import { readPuppetfile, type PuppetfileContext } from '../puppetfile/puppetfile.ts';
import { leaveMarks } from './marks.ts';
import { withPassedCode } from './passed-code.ts';
import { idOf, recipeOf, type Recipe } from './recipe.ts';
import type { Shelf } from './shelf.ts';
import type { Branch } from './sources.ts';

export interface BuildSettings extends Pick<PuppetfileContext, 'defaultRef' | 'excludeSpec'> {
  readonly compiler: CompilerSettings;
  /** Who is recorded as having done it. */
  readonly actor: string;
  /** Builds a version although its code has errors. */
  readonly force?: boolean | undefined;
  readonly log: Log;
}

export interface Built {
  readonly environment: string;
  readonly id: string;
  readonly recipe: Recipe;
  /** For compiling it. */
  readonly version: CodeVersion;
  /** What was live when the build began. */
  readonly replaces: string | null;
}

/** The draft is gone by the time that anyone reads of it, so a file is named as the repository has it. */
function fromRoot(diagnostic: Diagnostic, draft: string): Diagnostic {
  const { place, message } = diagnostic;
  const short = (text: string): string => text.replaceAll(`${draft}/`, '');
  return {
    ...diagnostic,
    message: short(message),
    place: place && { ...place, file: place.file && short(place.file) },
  };
}

/** Turns a branch into a version on the shelf and in the store. No node gets it yet. */
export class Builder {
  constructor(
    private readonly store: Store,
    private readonly shelf: Shelf,
    private readonly settings: BuildSettings,
  ) {}

  build(branch: Branch, cache: ModuleCache): Promise<Built> {
    const parent = this.shelf.folderOf(branch.environment);
    return withDraft(parent, (draft) =>
      cache
        .installing(parent, (installation) => this.buildIn(draft, branch, cache, installation))
        .catch((error: unknown) => {
          throw error instanceof DiagnosticError ? new DiagnosticError(fromRoot(error.diagnostic, draft)) : error;
        }),
    );
  }

  private async buildIn(draft: string, branch: Branch, cache: ModuleCache, installation: Installation): Promise<Built> {
    const { store, shelf, settings } = this;
    const { environment, source, commit } = branch;
    const { url, puppetfile = 'Puppetfile' } = source;
    const replaces = (await store.deploys.get(environment))?.live ?? null;
    const live = replaces === null ? undefined : await store.deploys.version(environment, replaces);
    const before = live && recipeOf(live);
    const inUse = before?.modules ?? [];

    // Most deploys find most branches where they were, and then only modules can have moved.
    const sameCommit = live && before?.commit === commit && shelf.has(environment, live.id);
    const checkOut = (): Promise<void> => cache.mirror(url).checkOut(commit, draft);
    if (!sameCommit) {
      // Most commits keep most modules, which are copied while git works.
      installation.prepare(inUse.filter(({ origin }) => cache.has(origin)));
      await checkOut();
    }
    const root = sameCommit ? shelf.folderOf(environment, live.id) : draft;
    const wanted = readPuppetfile(path.join(root, puppetfile), { ...settings, branch: branch.name });
    const modules = await cache.lock(wanted, inUse);
    const recipe = { url: publicUrl(url), branch: branch.name, commit, puppetfile, modules };
    const id = idOf(environment, recipe);
    const built = { environment, id, recipe, replaces, version: shelf.codeVersion(environment, id) };
    if (id === replaces && shelf.has(environment, id)) return built;

    if (sameCommit) await checkOut();
    await installation.finish(modules, draft);
    cache.beginFlush();
    if (id !== replaces) await this.validate(environment, draft, modules, inUse, cache);
    leaveMarks(draft, recipe, cache.mirror(url).folder);
    const stored = { environment, id, recipe: JSON.stringify(recipe), builtBy: settings.actor };
    await Promise.all([flush(path.dirname(draft)), store.deploys.add(stored)]);
    giveName(draft, shelf.folderOf(environment, id));
    return built;
  }

  /** A Forge's releases are not the site's to mend, and a module that is live already can make nothing worse. */
  private async validate(
    environment: string,
    draft: string,
    modules: readonly LockedModule[],
    inUse: readonly LockedModule[],
    cache: ModuleCache,
  ): Promise<void> {
    const { compiler, log, force } = this.settings;
    const { errorsIn } = await import('./validation.ts');
    const live = new Set(inUse.map((module) => JSON.stringify(module)));
    // Branches share most of their modules, so the cache remembers those that have passed.
    const pass = ({ folder, origin }: LockedModule): string =>
      cache.noteOn(origin, `valid-${hash('sha256', folder)}-${compiler.strict}`);
    const isTrusted = (module: LockedModule): boolean =>
      module.origin.kind === 'forge' || live.has(JSON.stringify(module)) || fs.existsSync(pass(module));
    const [trusted, unchecked] = [modules.filter(isTrusted), modules.filter((module) => !isTrusted(module))];
    const folders = trusted.map(({ folder }) => folder);
    const errors = withPassedCode(cache.settings.folder, (passed) =>
      errorsIn(environment, draft, folders, compiler, passed),
    );
    for (const module of errors.length === 0 ? unchecked : []) fs.writeFileSync(pass(module), '');
    for (const error of errors) log(logEntryOf({ ...fromRoot(error, draft), severity: force ? 'warning' : 'error' }));
    if (errors.length > 0 && !force) {
      throw problem('invalid-code', `The code has ${errors.length === 1 ? 'an error' : `${errors.length} errors`}`);
    }
  }
}
