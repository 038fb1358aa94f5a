/** Gives a control repository its Puppetfile's modules from the cache, without writing to it. */
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { CompilerSettings } from '@bunraku/compiler';
import { layoutAt, type CodeVersion } from '@bunraku/site';
import { DiagnosticError, logEntryOf, type Log } from '@bunraku/values';
import { askGit } from '../cache/git.ts';
import type { ModuleCache } from '../cache/module-cache.ts';
import type { Wanted, WantedModule } from '../cache/origins.ts';
import { readPuppetfile } from '../puppetfile/puppetfile.ts';
import { isAsWanted } from './installed.ts';
import { mergedWith, viewOf } from './view.ts';

export interface WorkingContext {
  readonly settings: CompilerSettings;
  readonly log: Log;
  /** Only called if a module is missing. */
  openCache(): Promise<ModuleCache>;
  readonly defaultRef?: string | undefined;
  /** For `:control_branch`; by default the one that is checked out in the folder. */
  readonly branch?: string | undefined;
  /** The folder of other code that this is compared with. */
  readonly rival?: string | undefined;
}

export interface Supplied {
  readonly version: CodeVersion;
  /** The modules that it now has as its Puppetfile says; undefined if that cannot be read. */
  readonly listed: readonly string[] | undefined;
}

function listedIn(root: string, branch: string | undefined, context: WorkingContext): WantedModule[] | DiagnosticError {
  try {
    return readPuppetfile(path.join(root, 'Puppetfile'), { branch, defaultRef: context.defaultRef });
  } catch (error) {
    if (error instanceof DiagnosticError && error.diagnostic.code === 'bad-puppetfile') return error;
    throw error;
  }
}

const branchIn = (root: string): Promise<string | undefined> =>
  askGit(['-C', root, 'symbolic-ref', '--quiet', '--short', 'HEAD']);

const copyOf = ({ name, folder }: WantedModule, root: string, modulepath: readonly string[]): string | undefined => {
  const own = path.join(root, folder);
  const others = modulepath.includes(path.dirname(own)) ? modulepath.map((entry) => path.join(entry, name)) : [];
  return [own, ...others].find((each) => fs.existsSync(each));
};

/**
 * Whether a module has to come from the cache. A copy that does not say what it is counts as right, but not for two
 * sides that ask for different things: it is lacking if they share it, and doubtful if each has its own.
 */
async function standingOf(
  module: WantedModule,
  copy: string | undefined,
  rival: { readonly wanted: Wanted; readonly copy: string | undefined } | undefined,
): Promise<'installed' | 'lacking' | 'doubtful'> {
  if (copy === undefined) return 'lacking';
  const isRight = await isAsWanted(copy, module.wanted);
  if (isRight !== undefined) return isRight ? 'installed' : 'lacking';
  if (!rival || isDeepStrictEqual(rival.wanted, module.wanted)) return 'installed';
  return rival.copy !== undefined && fs.realpathSync(rival.copy) === fs.realpathSync(copy) ? 'lacking' : 'doubtful';
}

/** A version that has a folder of its own, with the modules that its Puppetfile lists. */
export async function withPuppetfileModules(version: CodeVersion, context: WorkingContext): Promise<Supplied> {
  const { settings, log, rival } = context;
  const { root, modulepath } = layoutAt(version, settings)!;
  if (root === undefined || !fs.existsSync(path.join(root, 'Puppetfile'))) return { version, listed: [] };
  const branch = context.branch ?? (await branchIn(root));
  const modules = listedIn(root, branch, context);
  if (modules instanceof DiagnosticError) {
    const hint = 'Only the modules that are installed are used.';
    log(logEntryOf({ ...modules.diagnostic, severity: 'warning', hint }));
    return { version, listed: undefined };
  }
  // A deployed environment is what it is, and so is a module path that the user spelt out.
  if (version.root === undefined) return { version, listed: modules.map(({ name }) => name) };
  if (settings.modulepath !== undefined) return { version, listed: undefined };
  const rivals = rival === undefined ? [] : listedIn(rival, branch, context);
  const standings = await Promise.all(
    modules.map((module) => {
      const other = Array.isArray(rivals) ? rivals.find(({ name }) => name === module.name) : undefined;
      const theirs = other && { wanted: other.wanted, copy: copyOf(other, rival!, []) };
      return standingOf(module, copyOf(module, root, modulepath), theirs);
    }),
  );
  const listed = modules.filter((_module, index) => standings[index] !== 'doubtful').map(({ name }) => name);
  const missing = modules.filter((_module, index) => standings[index] === 'lacking');
  if (missing.length === 0) return { version, listed };

  const cache = await context.openCache();
  const locked = await cache.lock(missing);
  const trees = new Map((await cache.treesOf(locked)).map((tree, at) => [locked[at]!.folder, tree]));
  const parents = [...new Set(missing.map(({ folder }) => path.dirname(folder)))];
  // Data, or a folder that a wildcard is to find, has to lie in the environment itself.
  if (!parents.every((parent) => modulepath.includes(path.join(root, parent)))) {
    return { version: { ...version, root: await viewOf(cache.settings.folder, mergedWith(root, trees)) }, listed };
  }
  const view = await viewOf(cache.settings.folder, trees);
  const moduleOverlays = Object.fromEntries(
    parents.map((parent) => [path.join(root, parent), path.join(view, parent)]),
  );
  return { version: { ...version, paths: { ...version.paths, moduleOverlays } }, listed };
}
