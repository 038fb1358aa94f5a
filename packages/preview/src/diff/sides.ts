import fs from 'node:fs';
import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import { layoutAt, type CodeVersion } from '@bunraku/site';
import { problem } from '@bunraku/values';
import { pathInCopy, type Relocation } from '../trial/relocation.ts';
import { temporaryFolder } from '../trial/temporary-folder.ts';
import { branchOf, checkOut, findCommit } from './git.ts';

/** Where one side's catalogs come from, as plain data that can be sent to a worker. A revision has a `relocation`. */
export type Side = { readonly label: string } & (
  | {
      readonly kind: 'code';
      readonly version: CodeVersion;
      readonly relocation?: Relocation;
      /** Puts each node where the server would: in its classifier's environment, or else in this one of its own. */
      readonly environments?: Readonly<Record<string, string>>;
      /** The name of a revision, which is what `:control_branch` follows. */
      readonly branch?: string | undefined;
      /** The modules that it is known to have as its Puppetfile lists them. */
      readonly listed?: readonly string[] | undefined;
    }
  | { readonly kind: 'saved'; readonly path: string; readonly isFolder: boolean }
  /** What Puppet last compiled: a node's own file, or else what the store has from PuppetDB. */
  | { readonly kind: 'puppet'; readonly files: Readonly<Record<string, string>> }
);

export type CodeSide = Extract<Side, { kind: 'code' }>;

export interface SideContext {
  readonly settings: CompilerSettings;
  /** The name that a revision or a folder is compiled under. */
  readonly environment: string;
  /** The root of the control repository that the user is in. */
  readonly workingTree: string | undefined;
  /** Whether the user has said where environments are deployed. */
  readonly isDeployed: boolean;
  /** Whether `environment` was chosen for this very command. */
  readonly isEnvironmentChosen: boolean;
}

type Finder = (name: string, context: SideContext) => Side | undefined;

const CODE_MARKS = ['environment.conf', 'manifests', 'hiera.yaml', 'Puppetfile'];

const workingSide = ({ environment, workingTree: root }: SideContext): Side | undefined =>
  root === undefined ? undefined : { kind: 'code', label: 'the working tree', version: { environment, root } };

const findEnvironment: Finder = (name, context) => {
  const version = { environment: name };
  if (layoutAt(version, context.settings)) return { kind: 'code', label: `environment ${name}`, version };
  return name === context.environment ? workingSide(context) : undefined;
};

function revisionIn(root: string, name: string, { environment, settings }: SideContext): Side | undefined {
  const commit = findCommit(root, name);
  if (commit === undefined) return undefined;
  const copy = checkOut(root, commit, layoutAt({ environment, root }, settings)!.modulepath, temporaryFolder());
  // Code that a setting names is the revision's too, if the repository holds it.
  const own = (file: string): string => {
    const copied = pathInCopy(file, copy.tree);
    return copied !== undefined && fs.existsSync(copied) ? copied : file;
  };
  const paths = {
    modulepath: settings.modulepath?.map(own),
    basemodulepath: settings.basemodulepath.map(own),
    hieraConfig: settings.hieraConfig && own(settings.hieraConfig),
  };
  const label = `revision ${name} (${commit.slice(0, 8)})`;
  return {
    kind: 'code',
    label,
    version: { environment, root: copy.root, paths },
    relocation: copy.tree,
    branch: branchOf(root, name),
  };
}

const findRevision: Finder = (name, context) => {
  const { environment, settings, workingTree } = context;
  return revisionIn(workingTree ?? layoutAt({ environment }, settings)?.root ?? process.cwd(), name, context);
};

const findPath: Finder = (name, { environment }) => {
  if (!fs.existsSync(name)) return undefined;
  const isFolder = fs.statSync(name).isDirectory();
  if (isFolder && CODE_MARKS.some((mark) => fs.existsSync(path.join(name, mark)))) {
    return { kind: 'code', label: `folder ${name}`, version: { environment, root: path.resolve(name) } };
  }
  return { kind: 'saved', label: `saved catalog${isFolder ? 's in' : ''} ${name}`, path: path.resolve(name), isFolder };
};

const PREFIXES: ReadonlyMap<string | undefined, Finder> = new Map([
  ['env', findEnvironment],
  ['git', findRevision],
  ['path', findPath],
]);

function resolveSide(given: string, context: SideContext): Side {
  const [, prefix, rest = ''] = /^(\w+):(.*)$/s.exec(given) ?? [];
  const forced = PREFIXES.get(prefix);
  // With a repository and nothing deployed, `production` is the branch and not whatever happens to be checked out.
  const { workingTree, isDeployed, settings } = context;
  const prefersRevision = workingTree !== undefined && !(isDeployed && layoutAt({ environment: given }, settings));
  const finders = prefersRevision
    ? [findRevision, findEnvironment, findPath]
    : [findEnvironment, findRevision, findPath];
  for (const find of forced ? [forced] : finders) {
    const side = find(forced ? rest : given, context);
    if (side) return side;
  }
  const environments = settings.environmentpath.join(':');
  throw problem('unknown-side', `'${given}' is not an environment, a git revision or a path`, {
    hint: `Environments are looked for in ${environments}, and revisions in the repository of '${context.environment}'.`,
  });
}

/** Each is an environment, a git revision, a folder of code, or saved catalogs. */
export function resolveSides(from: string, to: string | undefined, context: SideContext): [from: Side, to: Side] {
  const older = resolveSide(from, context);
  if (to !== undefined) return [older, resolveSide(to, context)];
  const isRevision = older.kind === 'code' && older.relocation !== undefined;
  const meansEnvironment = context.isDeployed && context.isEnvironmentChosen && !isRevision;
  const working = meansEnvironment ? undefined : workingSide(context);
  return [older, working ?? resolveSide(`env:${context.environment}`, context)];
}

export type ModuleSupplier = (
  version: CodeVersion,
  context: { readonly branch: string | undefined; readonly rival: string | undefined },
) => Promise<{ version: CodeVersion; listed: readonly string[] | undefined }>;

/** Gives each side the modules of its own Puppetfile. */
export async function withModules(
  [from, to]: readonly [Side, Side],
  settings: CompilerSettings,
  supply: ModuleSupplier,
): Promise<[from: Side, to: Side]> {
  // Deployed environments are what they are.
  if ([from, to].every((side) => side.kind !== 'code' || side.version.root === undefined)) return [from, to];
  const supplied = async (side: Side, other: Side): Promise<Side> => {
    if (side.kind !== 'code') return side;
    const rival = other.kind === 'code' ? layoutAt(other.version, settings)?.root : undefined;
    return { ...side, ...(await supply(side.version, { branch: side.branch, rival })) };
  };
  return [await supplied(from, to), await supplied(to, from)];
}
