import fs from 'node:fs';
import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import { environmentLayout } from '@bunraku/compiler/layout';
import { diskHost } from '@bunraku/host/disk';
import type { CodeVersion } from '@bunraku/site';
import { problem, type Log } from '@bunraku/values';
import { checkOut, findCommit } from './git.ts';

/** Where one side's catalogs come from, as plain data that can be sent to a worker. */
export type Side = { readonly label: string } & (
  | { readonly kind: 'code'; readonly version: CodeVersion }
  | { readonly kind: 'saved'; readonly path: string; readonly isFolder: boolean }
);

export interface SideContext {
  readonly settings: CompilerSettings;
  /** The `environment` setting: the name that a revision or a folder is compiled under. */
  readonly environment: string;
  /** An empty folder that lasts as long as the command. */
  readonly scratch: () => string;
  readonly log: Log;
}

type Finder = (name: string, context: SideContext) => Side | undefined;

const CODE_MARKS = ['environment.conf', 'manifests', 'hiera.yaml', 'Puppetfile'];

function codeAt(root: string, label: string, { environment }: SideContext): Side {
  return { kind: 'code', label, version: { environment, root } };
}

const findEnvironment: Finder = (name, { settings }) => {
  const label = settings.environmentRoots?.[name] === undefined ? `environment ${name}` : 'the working tree';
  return environmentLayout(name, settings, diskHost) && { kind: 'code', label, version: { environment: name } };
};

const findRevision: Finder = (name, context) => {
  const layout = environmentLayout(context.environment, context.settings, diskHost);
  const root = layout?.root ?? process.cwd();
  const commit = findCommit(root, name);
  if (commit === undefined) return undefined;
  const copy = checkOut(root, commit, layout?.modulepath ?? [], context.scratch(), context.log);
  return codeAt(copy, `revision ${name} (${commit.slice(0, 8)})`, context);
};

const findPath: Finder = (name, context) => {
  if (!fs.existsSync(name)) return undefined;
  const isFolder = fs.statSync(name).isDirectory();
  if (isFolder && CODE_MARKS.some((mark) => fs.existsSync(path.join(name, mark)))) {
    return codeAt(path.resolve(name), `folder ${name}`, context);
  }
  return { kind: 'saved', label: `saved catalog${isFolder ? 's in' : ''} ${name}`, path: path.resolve(name), isFolder };
};

const PREFIXES: ReadonlyMap<string | undefined, Finder> = new Map([
  ['env', findEnvironment],
  ['git', findRevision],
  ['path', findPath],
]);

/** Reads `--from` or `--to`: an environment, a git revision, a folder of code, or saved catalogs. */
export function resolveSide(given: string, context: SideContext): Side {
  const [, prefix, rest = ''] = /^(\w+):(.*)$/s.exec(given) ?? [];
  const forced = PREFIXES.get(prefix);
  // Inside a control repository, `production` is the branch and not whatever happens to be checked out.
  const inRepository = context.settings.environmentRoots !== undefined;
  const finders = inRepository ? [findRevision, findEnvironment, findPath] : [findEnvironment, findRevision, findPath];
  for (const find of forced ? [forced] : finders) {
    const side = find(forced ? rest : given, context);
    if (side) return side;
  }
  const environments = context.settings.environmentpath.join(':');
  throw problem('unknown-side', `'${given}' is not an environment, a git revision or a path`, {
    hint: `Environments are looked for in ${environments}, and revisions in the repository of '${context.environment}'.`,
  });
}
