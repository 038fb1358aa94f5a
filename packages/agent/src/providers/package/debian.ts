import fs from 'node:fs';
import { hasWildcards, nameMatcher } from '@bunraku/host';
import { problem } from '@bunraku/values';
import { commandOutput, runChecked } from '../../system/command.ts';
import { stampOf } from '../text/text-file.ts';
import {
  notInstalled,
  sourceOf,
  whileUnchanged,
  type PackageManager,
  type PackageSpec,
  type PackageState,
} from './manager.ts';
import { compareDebianVersions } from './versions.ts';

/** How long apt waits for another package manager, such as unattended-upgrades, to finish. */
const APT_LOCK_WAIT_SECONDS = 120;

const QUERY_FORMAT =
  '${Package}\\t${Architecture}\\t${Status}\\t${Version}\\t${Provides}\\t${Pre-Depends}, ${Depends}\\n';
/** A package that only waits for triggers is unpacked and configured. */
const INSTALLED = new Set(['installed', 'triggers-awaited', 'triggers-pending']);
const UNATTENDED = {
  DEBIAN_FRONTEND: 'noninteractive',
  APT_LISTBUGS_FRONTEND: 'none',
  APT_LISTCHANGES_FRONTEND: 'none',
};

interface Database {
  /** By name, and by `name:architecture`. */
  readonly packages: ReadonlyMap<string, PackageState>;
  /** Installed packages by the virtual names that they provide. */
  readonly providers: ReadonlyMap<string, PackageState>;
  /** Of installed packages, as dpkg lists them. */
  readonly dependencies: ReadonlyMap<string, string>;
}

interface DpkgManager extends PackageManager {
  /** Wildcards are matched here and not by apt, which would also take packages that merely have a part of the name. */
  namesFor(name: string): Promise<string[]>;
}

const run = (argv: readonly string[], { environment }: Partial<PackageSpec> = {}, input?: string): Promise<void> =>
  runChecked(argv, { env: { ...UNATTENDED, ...environment }, input });

async function loadDatabase(): Promise<Database> {
  const packages = new Map<string, PackageState>();
  const providers = new Map<string, PackageState>();
  const dependencies = new Map<string, string>();
  for (const line of (await commandOutput(['dpkg-query', '-W', '-f', QUERY_FORMAT])).split('\n')) {
    const [name = '', architecture, status, version = '', provides = '', depends = ''] = line.split('\t');
    if (status === undefined) continue;
    const [selection, , stage = ''] = status.split(' ');
    const installed = INSTALLED.has(stage);
    const leftovers = !installed && stage !== 'not-installed';
    const state = { name, versions: installed ? [version] : [], leftovers, held: selection === 'hold' };
    packages.set(`${name}:${architecture}`, { ...state, name: `${name}:${architecture}` });
    if (!packages.get(name)?.versions.length) packages.set(name, state);
    if (!installed) continue;
    dependencies.set(name, depends);
    for (const [, provided = ''] of provides.matchAll(/(?:^|, )([^\s,]+)/g)) providers.set(provided, state);
  }
  return { packages, providers, dependencies };
}

/** A dependency that an alternative or a provider could meet does not count. */
function requiredBy({ providers, dependencies }: Database, names: readonly string[]): Set<string> {
  const required = new Set<string>();
  const reached = [...names];
  for (const name of reached) {
    for (const clause of dependencies.get(name)?.split(', ') ?? []) {
      const [needed = ''] = clause.split(/[ :]/);
      if (clause.includes('|') || providers.has(needed) || !dependencies.has(needed) || required.has(needed)) continue;
      required.add(needed);
      reached.push(needed);
    }
  }
  return required;
}

/** What is on the machine of the packages that a name such as `php7*` stands for. */
function matchesOf({ packages }: Database, pattern: string): PackageState[] {
  const matches = nameMatcher([pattern.includes(':') ? pattern : `${pattern}:*`], { dot: true });
  return [...packages.values()].filter(
    ({ name, versions, leftovers }) => name.includes(':') && matches(name) && (versions.length > 0 || leftovers),
  );
}

function stateOfMatches(database: Database, pattern: string): PackageState {
  const matches = matchesOf(database, pattern);
  const versions = matches.flatMap((match) => match.versions).slice(0, 1);
  return { name: pattern, versions, leftovers: versions.length === 0 && matches.length > 0, held: false };
}

const versionInFile = async (file: string): Promise<string> =>
  (await commandOutput(['dpkg-deb', '--field', '--', file, 'Version'])).trim();

const conffileOption = (spec: PackageSpec): string => (spec.keepsConfiguration ? '--force-confold' : '--force-confnew');

export function dpkgManager(): DpkgManager {
  const database = whileUnchanged(() => stampOf('/var/lib/dpkg/status', '/var/lib/dpkg/updates'), loadDatabase);
  const namesFor = async (name: string): Promise<string[]> =>
    hasWildcards(name) ? matchesOf(await database(), name).map((match) => match.name) : [name];
  return {
    name: 'dpkg',
    command: 'dpkg',
    hasRepositories: false,
    purges: true,
    joins: true,
    unused: ['responsefile', 'install_only'],
    compare: compareDebianVersions,
    namesFor,
    query: async ({ name, allowsVirtual }) => {
      if (hasWildcards(name)) return stateOfMatches(await database(), name);
      const { packages, providers } = await database();
      const real = packages.get(name);
      return (allowsVirtual && !real?.versions.length ? providers.get(name) : undefined) ?? real ?? notInstalled(name);
    },
    list: async () => [...(await database()).packages.values()].filter(({ name }) => !name.includes(':')),
    latest: (spec) => versionInFile(sourceOf(spec)),
    available: async (spec) => [await versionInFile(sourceOf(spec))],
    install: async (...all) => {
      const [{ spec }] = all;
      await run(
        ['dpkg', conffileOption(spec), ...spec.installOptions, '-i', '--', ...all.map((it) => sourceOf(it.spec))],
        spec,
      );
    },
    requiredBy: async (names) => requiredBy(await database(), names),
    remove: async (spec, { name }, purge) =>
      run(['dpkg', ...spec.uninstallOptions, purge ? '--purge' : '--remove', ...(await namesFor(name))], spec),
    hold: (name, held) => run(['dpkg', '--set-selections'], {}, `${name} ${held ? 'hold' : 'install'}\n`),
  };
}

/** apt would stop and ask for the disc. */
function refuseCdrom({ allowsCdrom }: PackageSpec): void {
  const list = '/etc/apt/sources.list';
  if (allowsCdrom || !fs.existsSync(list) || !/^[^#\n]*cdrom:/m.test(fs.readFileSync(list, 'utf8'))) return;
  throw problem('cdrom-source', `${list} contains a cdrom source; not installing`, {
    hint: 'Remove the source, or set allowcdrom => true.',
  });
}

async function preseed({ responseFile }: PackageSpec): Promise<void> {
  if (responseFile !== undefined && fs.existsSync(responseFile)) await run(['debconf-set-selections', responseFile]);
}

/** Without it, apt takes an unknown name with a dot or plus in it for a regular expression, and acts on all matches. */
const NO_REGEXPS = ['-o', 'APT::Cmd::Pattern-Only=true'];

const aptGet = (spec: PackageSpec, ...args: string[]): Promise<void> =>
  run(['apt-get', '-q', '-y', '-o', `DPkg::Lock::Timeout=${APT_LOCK_WAIT_SECONDS}`, ...NO_REGEXPS, ...args], spec);

export function aptManager(dpkg: DpkgManager): PackageManager {
  return {
    ...dpkg,
    name: 'apt',
    command: 'apt-get',
    hasRepositories: true,
    unused: ['install_only'],
    automatic: {
      isMarked: async (name) => (await commandOutput(['apt-mark', ...NO_REGEXPS, 'showauto', name])).trim() !== '',
      mark: (name) => run(['apt-mark', 'auto', name]),
    },
    hold: async (name, held) => {
      await dpkg.hold!(name, held);
      // As in Puppet, autoremove is to leave alone a package that a resource has marked.
      await run(['apt-mark', 'manual', name]);
    },
    latest: async ({ source }, { name }) => {
      if (source !== undefined) return versionInFile(source);
      const candidate = /Candidate:\s+(\S+)/.exec(await commandOutput(['apt-cache', 'policy', name]))?.[1];
      if (candidate !== undefined && candidate !== '(none)') return candidate;
      throw problem('no-candidate', `Could not find the latest version of ${name}`);
    },
    available: async ({ name }) => {
      const rows = (await commandOutput(['apt-cache', 'madison', name])).split('\n');
      return rows.flatMap((row) => (row.endsWith('Packages') ? (row.split('|')[1]?.trim() ?? []) : []));
    },
    install: async (first, ...others) => {
      const all = [first, ...others];
      refuseCdrom(first.spec);
      await preseed(first.spec);
      const pinned = all.some(({ version }) => version !== undefined);
      await aptGet(
        first.spec,
        '-o',
        `DPkg::Options::=${conffileOption(first.spec)}`,
        ...(pinned ? ['--allow-downgrades', '--allow-change-held-packages'] : []),
        ...first.spec.installOptions,
        'install',
        ...all.map(({ spec, current, version }) => spec.source ?? current.name + (version ? `=${version}` : '')),
      );
      // An upgrade leaves a package that came as a dependency open to autoremove.
      if (first.current.versions.length > 0) await run(['apt-mark', 'manual', first.current.name]);
    },
    remove: async (spec, current, purge) => {
      await preseed(spec);
      const options = ['--allow-change-held-packages', ...spec.uninstallOptions];
      await aptGet(spec, ...options, purge ? 'purge' : 'remove', ...(await dpkg.namesFor(current.name)));
    },
  };
}
