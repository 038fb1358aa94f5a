/** What a Puppetfile's calls mean, as they do to r10k. */
import fs from 'node:fs';
import path from 'node:path';
import { didYouMean, readBytes, readSource, Source, type Place } from '@bunraku/values';
import type { Wanted, WantedModule } from '../cache/origins.ts';
import { readCalls, type Argument, type Call, type Options } from './calls.ts';
import { refusal } from './tokens.ts';

export interface PuppetfileContext {
  /** The control repository's, for `:control_branch`; undefined where there is none. */
  readonly branch?: string | undefined;
  /** For git modules that name no ref. */
  readonly defaultRef?: string | undefined;
  readonly excludeSpec?: boolean | undefined;
  readonly environment?: NodeJS.ProcessEnv | undefined;
}

const FORGE_VERSION = /^\d+\.\d+\.\d+(?:-[\w.-]+)?(?:\+[\w.-]+)?$/;
const REF_KEYS = ['version', 'branch', 'tag', 'commit', 'ref'];
const COMMON_KEYS = ['type', 'install_path', 'exclude_spec', 'local'];
const KEYS = {
  git: [...COMMON_KEYS, ...REF_KEYS, 'git', 'source', 'default_branch', 'default_branch_override'],
  forge: [...COMMON_KEYS, 'version', 'source'],
};

const symbolOf = (value: Argument | undefined): string | undefined =>
  typeof value === 'object' && value !== null && 'symbol' in value ? value.symbol : undefined;

function textOf(value: Argument | undefined, what: string, at: Place): string {
  const text = symbolOf(value) ?? value;
  if (typeof text === 'string' && !/\p{Cc}/u.test(text)) return text;
  throw refusal(at, `${what} must be a line of text`);
}

function folderOf(value: Argument | undefined, what: string, at: Place): string {
  const folder = path.normalize(textOf(value, what, at));
  if (!path.isAbsolute(folder) && folder.split('/')[0] !== '..') return folder;
  throw refusal(at, `${what} must be inside the environment, and '${folder}' is not`);
}

function gitModule(options: Options, at: Place, { branch, defaultRef }: PuppetfileContext): Wanted {
  const url = textOf(options.get('git') ?? options.get('source'), "A git module's URL", at);
  const given = (key: string): boolean => (options.get(key) ?? null) !== null;
  const refOf = (key: string): string | undefined => {
    if (!given(key)) return undefined;
    return symbolOf(options.get(key)) === 'control_branch' ? branch : textOf(options.get(key), `:${key}`, at);
  };
  // Of several, r10k takes the last.
  const key = [...options.keys()].findLast((name) => REF_KEYS.includes(name) && given(name));
  const fallbacks = [refOf('default_branch_override'), refOf('default_branch')];
  const refs = key ? [refOf(key), ...fallbacks] : [defaultRef ?? 'master', ...fallbacks, 'HEAD'];
  return { kind: 'git', url, refs: refs.filter((ref) => ref !== undefined), prefersBranch: !key || key === 'branch' };
}

function forgeModule(slug: string, version: Argument | undefined, at: Place): Wanted {
  if (!slug.includes('-')) throw refusal(at, `A module from the Forge is named 'owner-name', not '${slug}'`);
  if (version === undefined || version === null) return { kind: 'forge', slug };
  const text = textOf(version, 'A version', at);
  if (text === 'latest' || FORGE_VERSION.test(text)) return { kind: 'forge', slug, version: text };
  throw refusal(at, `'${text}' is not a version`, 'Give an exact one, such as 1.2.3, or :latest.');
}

/** Undefined for a local module, which the repository itself holds. */
function moduleOf({ args, at }: Call, moduledir: string, context: PuppetfileContext): WantedModule | undefined {
  const [title, second = null, ...extra] = args;
  const slug = textOf(title, "A module's name", at).replace('/', '-');
  const name = /^(?:\w+-)?(\w+)$/.exec(slug)?.[1];
  if (name === undefined) throw refusal(at, "A module is named 'name' or 'owner-name', in letters, digits and '_'");
  if (extra.length > 0) throw refusal(at, 'mod takes a name, and then either a version or options');
  const options: Options = second instanceof Map ? second : new Map([['version', second]]);
  const implied = ['local', 'git', 'svn'].find((key) => options.get(key)) ?? 'forge';
  const type = options.has('type') ? textOf(options.get('type'), ':type', at) : implied;
  if (type === 'local') return undefined;
  if (type !== 'git' && type !== 'forge') {
    throw refusal(at, `Modules of the type ${type} are not supported`, 'Take it from git or from a Forge.');
  }
  const unknown = [...options.keys()].find((key) => !KEYS[type].includes(key));
  if (unknown !== undefined) {
    throw refusal(at, `A ${type} module has no option :${unknown}`, didYouMean(unknown, KEYS.git));
  }
  const isElsewhere = (options.get('install_path') ?? null) !== null;
  const parent = isElsewhere ? folderOf(options.get('install_path'), ':install_path', at) : moduledir;
  return {
    name,
    folder: path.join(parent, name),
    excludeSpec: !isElsewhere && (options.get('exclude_spec') ?? context.excludeSpec) === true,
    wanted: type === 'git' ? gitModule(options, at, context) : forgeModule(slug, options.get('version'), at),
    at,
  };
}

/** The modules that have to be fetched. */
export function parsePuppetfile(source: Source, context: PuppetfileContext = {}): WantedModule[] {
  const modules = new Map<string, WantedModule>();
  let moduledir = 'modules';
  let forge: string | undefined;
  for (const call of readCalls(source, context.environment ?? process.env)) {
    const { name, args, at } = call;
    if (name !== 'mod' && args.length !== 1) throw refusal(at, `${name} takes one value`);
    if (name === 'forge') forge = textOf(args[0], 'forge', at);
    if (name === 'moduledir') moduledir = folderOf(args[0], 'moduledir', at);
    const module = name === 'mod' ? moduleOf(call, moduledir, context) : undefined;
    const earlier = module && modules.get(module.name);
    if (earlier) throw refusal(at, `The module ${earlier.name} is already listed on line ${earlier.at!.line}`);
    if (module) modules.set(module.name, module);
  }
  // The last `forge` counts for all, wherever it stands.
  return Array.from(modules.values(), (module) =>
    module.wanted.kind === 'forge' ? { ...module, wanted: { ...module.wanted, forge } } : module,
  );
}

/** As in Ruby, a comment may be in any encoding. */
function sourceIn(file: string): Source {
  const text = new TextDecoder().decode(readBytes(file));
  return /^[^#\n]*\ufffd/m.test(text) ? readSource(file) : new Source(file, text);
}

/** None if there is no such file. */
export const readPuppetfile = (file: string, context?: PuppetfileContext): WantedModule[] =>
  fs.lstatSync(file, { throwIfNoEntry: false }) ? parsePuppetfile(sourceIn(file), context) : [];
