/** What an `r10k.yaml` says. */
import path from 'node:path';
import { Hash, isArray, problem, readSource, type Value } from '@bunraku/values';
import type { GitAccess } from '../cache/git.ts';
import type { CacheSettings } from '../cache/module-cache.ts';
import { publicUrl } from '../cache/urls.ts';
import type { ControlSource } from './sources.ts';

export interface R10kSource extends ControlSource {
  readonly basedir: string | undefined;
}

export interface R10kConfig {
  /** All, or those of one repository. One that cannot be used is refused only when it is asked for. */
  sources(url?: string): R10kSource[];
  /** Of all the sources. */
  readonly hasOneBasedir: boolean;
  readonly cache: Omit<CacheSettings, 'folder'>;
  readonly defaultRef: string | undefined;
  readonly excludeSpec: boolean | undefined;
  /** Whether an environment goes when its branch does. */
  readonly purges: boolean;
  /** The reason why nothing may be deployed. */
  readonly writeLock: string | undefined;
  readonly postrun: readonly string[] | undefined;
  /** Settings that matter to r10k and have no effect here. */
  readonly unsupported: readonly string[];
}

const INVALID_BRANCHES = ['correct_and_warn', 'correct', 'error'] as const;
const UNSUPPORTED_LOGINS = ['oauth_token', 'github_app_id', 'username'];

/** A hash of the file, with the keys that lead to it. Values may be secret, so none is quoted. */
class Section {
  constructor(
    private readonly file: string,
    private readonly name: string,
    private readonly value: Value | undefined,
  ) {
    if ((value ?? null) !== null && !(value instanceof Hash)) throw this.refusal('', 'must be a hash');
  }

  get keys(): string[] {
    return this.value instanceof Hash ? Array.from(this.value.keys(), String) : [];
  }

  get(key: string): Value | undefined {
    return (this.value instanceof Hash ? this.value.get(key) : undefined) ?? undefined;
  }

  section(key: string, value = this.get(key)): Section {
    return new Section(this.file, `${this.name}${key}.`, value);
  }

  text(key: string): string | undefined {
    const value = this.get(key);
    if (value === undefined || value === false || typeof value === 'string') return value || undefined;
    throw this.refusal(key, 'must be text');
  }

  list(key: string): readonly Value[] | undefined {
    const value = this.get(key);
    return value === undefined || isArray(value) ? value : [value];
  }

  refusal(key: string, fault: string): Error {
    const subject = `${this.name}${key}`.replace(/\.$/, '') || 'The file';
    return problem('bad-r10k-config', `${subject} ${fault}`, { at: { file: this.file } });
  }
}

function sourceOf(name: string, section: Section): R10kSource {
  if ((section.text('type') ?? 'git') !== 'git') throw section.refusal('type', 'is not supported: only git is');
  const url = section.text('remote');
  if (url === undefined) throw section.refusal('remote', 'is missing');
  const handling = section.text('invalid_branches') ?? 'correct_and_warn';
  const invalidBranches = INVALID_BRANCHES.find((known) => known === handling);
  if (!invalidBranches) throw section.refusal('invalid_branches', `must be one of ${INVALID_BRANCHES.join(', ')}`);
  return {
    name,
    url,
    invalidBranches,
    basedir: section.text('basedir'),
    prefix: section.get('prefix') === true ? name : section.text('prefix'),
    stripComponent: section.text('strip_component'),
    ignoredPrefixes: section.list('ignore_branch_prefixes')?.map(String),
    filterCommand: section.text('filter_command'),
    puppetfile: section.text('puppetfile_name'),
  };
}

/** The same for the usual spellings of one repository. */
function repositoryAt(url: string): string {
  const plain = publicUrl(url).replace(/^file:\/\//, '');
  return (/^[^/]*:/.test(plain) ? plain : path.resolve(plain)).replace(/\/*(?:\.git\/*)?$/, '');
}

const accessOf = (section: Section, outer: GitAccess): GitAccess => ({
  proxy: section.text('proxy') ?? outer.proxy,
  privateKey: section.text('private_key') ?? outer.privateKey,
});

export async function readR10kConfig(file: string): Promise<R10kConfig> {
  const { parseYaml } = await import('@bunraku/values/yaml');
  const top = new Section(file, '', parseYaml(readSource(file)));
  const [listed, forge, git] = [top.section('sources'), top.section('forge'), top.section('git')];
  const deploy = top.section('deploy');
  const remoteOf = (name: string): string => listed.section(name).text('remote') ?? '';
  const access = accessOf(git, { proxy: top.text('proxy') });
  const repositories = (git.list('repositories') ?? []).map((value) => git.section('repositories', value));
  const parallel = top.get('pool_size');
  if (parallel !== undefined && !(typeof parallel === 'number' && parallel > 0)) {
    throw top.refusal('pool_size', 'must be a number above 0');
  }
  return {
    sources: (url) =>
      listed.keys
        .filter((name) => url === undefined || repositoryAt(remoteOf(name)) === repositoryAt(url))
        .map((name) => sourceOf(name, listed.section(name))),
    hasOneBasedir:
      new Set(listed.keys.map((name) => path.resolve(listed.section(name).text('basedir') ?? ''))).size === 1,
    cache: {
      forge: forge.text('baseurl'),
      allowsOverride: forge.get('allow_puppetfile_override') === true,
      forgeToken: forge.text('authorization_token'),
      forgeProxy: forge.text('proxy') ?? top.text('proxy'),
      git: access,
      repositories: Object.fromEntries(
        repositories.map((each) => [publicUrl(each.text('remote') ?? ''), accessOf(each, access)]),
      ),
      logins: listed.keys.map(remoteOf),
      parallel,
    },
    defaultRef: git.text('default_ref'),
    excludeSpec: deploy.get('exclude_spec') === true,
    purges: deploy.list('purge_levels')?.includes('deployment') ?? true,
    writeLock: deploy.text('write_lock'),
    postrun: top.list('postrun')?.map(String),
    unsupported: UNSUPPORTED_LOGINS.filter((key) => [git, ...repositories].some((each) => each.get(key))),
  };
}
