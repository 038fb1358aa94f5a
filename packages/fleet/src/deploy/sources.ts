/** Which environments a repository's branches become, named as r10k names them. */
import { spawnSync } from 'node:child_process';
import { messageOf, problem, Regexp, type Log, type Match } from '@bunraku/values';
import type { ModuleCache } from '../cache/module-cache.ts';
import { publicUrl } from '../cache/urls.ts';

/** It has to fit a folder's name. */
const MAX_NAME_LENGTH = 255;

export interface ControlSource {
  readonly url: string;
  readonly name?: string | undefined;
  readonly prefix?: string | undefined;
  /** Taken off the front of a branch's name; between slashes, a pattern that is taken out anywhere. */
  readonly stripComponent?: string | undefined;
  /** What becomes of a name with other characters than letters, digits and `_`. */
  readonly invalidBranches?: 'correct_and_warn' | 'correct' | 'error' | undefined;
  readonly ignoredPrefixes?: readonly string[] | undefined;
  /** A shell command that succeeds for the branches that are to be deployed. */
  readonly filterCommand?: string | undefined;
  readonly puppetfile?: string | undefined;
}

export interface Branch {
  readonly environment: string;
  readonly source: ControlSource;
  readonly name: string;
  readonly commit: string;
}

/** One for each byte, as r10k has it. */
const underscores = (character: string): string => '_'.repeat(Buffer.byteLength(character));

function withoutMatches(branch: string, pattern: string): string {
  try {
    const cut = (text: string, match: Match): string =>
      text.slice(0, match.index) + text.slice(match.index + match[0].length);
    return Regexp.of(pattern).matchAll(branch).reduceRight(cut, branch);
  } catch (error) {
    throw problem('bad-source', `strip_component is not a valid pattern: ${messageOf(error)}`);
  }
}

function stripped(branch: string, component: string | undefined): string {
  if (!component) return branch;
  if (/^\/.*\/$/.test(component)) return withoutMatches(branch, component.slice(1, -1));
  return branch.startsWith(component) ? branch.slice(component.length) : branch;
}

function passesFilter({ filterCommand, name = '' }: ControlSource, branch: string, mirror: string): boolean {
  if (!filterCommand) return true;
  const env = { ...process.env, GIT_DIR: mirror, R10K_BRANCH: branch, R10K_NAME: name };
  const { status } = spawnSync(filterCommand, { shell: true, env, stdio: ['ignore', 'ignore', 'inherit'] });
  // The shell's own statuses: a filter that could not run has said nothing of the branch.
  if (status === null || status === 126 || status === 127) throw problem('bad-source', 'filter_command could not run');
  return status === 0;
}

/** `isShown` says which branches may be warned about. */
export async function branchesOf(
  source: ControlSource,
  cache: ModuleCache,
  log: Log,
  isShown: (names: readonly string[]) => boolean,
): Promise<Branch[]> {
  const { invalidBranches = 'correct_and_warn', ignoredPrefixes = [], prefix } = source;
  const mirror = cache.mirror(source.url);
  const all = await mirror.branches();
  if (all.size === 0) throw problem('empty-repository', `${publicUrl(source.url)} has no branches`);
  if (source.filterCommand) await mirror.showBranches();
  return [...all].flatMap(([name, commit]) => {
    if (ignoredPrefixes.some((start) => name.startsWith(start)) || !passesFilter(source, name, mirror.folder))
      return [];
    const plain = stripped(name, source.stripComponent);
    const environment = (prefix ? `${prefix}_${plain}` : plain).replaceAll(/\W/gu, underscores);
    const isCorrected = /\W/.test(plain);
    const warn = (what: string): void => {
      if (isShown([name, environment])) log({ level: 'warning', message: `The branch '${name}' ${what}` });
    };
    if (plain === '' || environment.length > MAX_NAME_LENGTH || (isCorrected && invalidBranches === 'error')) {
      warn('is left out, since an environment cannot have its name');
      return [];
    }
    if (isCorrected && invalidBranches === 'correct_and_warn') warn(`becomes the environment '${environment}'`);
    return [{ environment, source, name, commit }];
  });
}

/** The one branch that becomes an environment. */
export function soleBranch(environment: string, branches: readonly Branch[]): Branch {
  const [first, ...others] = branches.filter((branch) => branch.environment === environment);
  if (!first) throw problem('unknown-branch', `No branch becomes the environment '${environment}'`);
  if (others.length === 0) return first;
  const names = [first, ...others].map(({ name, source }) => `'${name}' of ${publicUrl(source.url)}`).join(' and ');
  throw problem('ambiguous-branch', `The branches ${names} would be the same environment, '${environment}'`);
}
