import fs from 'node:fs';
import { problem } from '@bunraku/values';
import { commandOutput, runChecked, runCommand } from '../../system/command.ts';
import { stampOf } from '../text/text-file.ts';
import {
  notInstalled,
  sourceOf,
  whileUnchanged,
  type Installation,
  type PackageManager,
  type PackageSpec,
  type PackageState,
} from './manager.ts';
import { compareRpmVersions } from './versions.ts';

const VERSION_FORMAT = '%|EPOCH?{%{EPOCH}:}:{}|%{VERSION}-%{RELEASE}';
const QUERY = ['--nosignature', '--nodigest', '--qf', `%{NAME} %{ARCH} ${VERSION_FORMAT}\\n`];
/** The files of the SQLite, Berkeley DB and ndb back ends that a transaction writes. */
const DATABASE_FILES = ['rpmdb.sqlite', 'Packages', 'Packages.db'];
const BROKEN_DATABASE = /^error: .*(database|rpmdb|index|sqlite)/im;
const UPDATES_EXIST = 100;
const ARCHITECTURE = /\.(noarch|x86_64|i[3-6]86|aarch64|armv\w+|ppc(64(le)?)?|s390x?|riscv64)$/;

const withoutZeroEpoch = (version: string): string => version.replace(/^0:/, '');
const withEpoch = (version: string): string => (version.includes(':') ? version : `0:${version}`);
export const inOrder = (a: string, b: string): number => compareRpmVersions(a, withEpoch(b));

/** By name, and by `name.architecture`. */
function parseQuery(output: string): Map<string, PackageState> {
  const packages = new Map<string, PackageState>();
  for (const [, plain = '', architecture, version = ''] of output.matchAll(/^(\S+) (\S+) (\S+)$/gm)) {
    for (const name of [plain, `${plain}.${architecture}`]) {
      const versions = new Set([...(packages.get(name)?.versions ?? []), withoutZeroEpoch(version)]);
      packages.set(name, { ...notInstalled(name), versions: [...versions].sort(inOrder) });
    }
  }
  return packages;
}

/** rpm exits 1 both when nothing matches, which it says on standard output, and when its database is broken. */
async function queryOne(...args: string[]): Promise<PackageState | undefined> {
  const { status, stdout, stderr } = await runCommand(['rpm', '-q', ...QUERY, ...args]);
  if (status === 0) return [...parseQuery(stdout).values()][0];
  const saysNone = /is not installed|no package provides/.test(stdout) || /^error: file .*: No such file/m.test(stderr);
  if (saysNone && !BROKEN_DATABASE.test(stderr)) return undefined;
  throw problem('command-failed', `Could not query the rpm database: ${stderr.trim()}`);
}

/** Asked for everything, rpm exits 0 although it could read nothing. */
async function queryAll(): Promise<Map<string, PackageState>> {
  const { status, stdout, stderr } = await runCommand(['rpm', '-qa', ...QUERY]);
  if (status === 0 && !BROKEN_DATABASE.test(stderr)) return parseQuery(stdout);
  throw problem('command-failed', `Could not query the rpm database: ${stderr.trim()}`);
}

export const versionInFile = async (file: string): Promise<string> =>
  withoutZeroEpoch(await commandOutput(['rpm', '-qp', '--nosignature', '--qf', VERSION_FORMAT, '--', file]));

export function rpmManager(): PackageManager {
  let folder: string | undefined;
  const stamp = async (): Promise<string> => {
    folder ??= (await commandOutput(['rpm', '--eval', '%{_dbpath}'])).trim();
    // While another process has the database open, a transaction stays in SQLite's log. Readers touch an empty one.
    const log = `${folder}/rpmdb.sqlite-wal`;
    const pending = fs.statSync(log, { throwIfNoEntry: false })?.size ? [log] : [];
    return stampOf(...DATABASE_FILES.map((file) => `${folder}/${file}`), ...pending);
  };
  const database = whileUnchanged(stamp, queryAll);
  return {
    name: 'rpm',
    command: 'rpm',
    hasRepositories: false,
    joins: true,
    unused: ['mark', 'responsefile'],
    compare: compareRpmVersions,
    query: async ({ name, allowsVirtual = true }) => {
      const listed = (await database()).get(name);
      if (listed) return listed;
      // The name may include a version, and must then stay as it is so that only that version is removed.
      const labelled = /-\d/.test(name) ? await queryOne(name) : undefined;
      if (labelled) return { ...labelled, name };
      return (allowsVirtual ? await queryOne('--whatprovides', name) : undefined) ?? notInstalled(name);
    },
    list: async () =>
      [...(await database()).values()].filter(({ name }) => !ARCHITECTURE.test(name) && !name.endsWith('.(none)')),
    latest: (spec) => versionInFile(sourceOf(spec)),
    available: async (spec) => [await versionInFile(sourceOf(spec))],
    install: async (...all) => {
      const [{ spec, current }] = all;
      const mode = current.versions.length > 0 && !spec.installOnly ? '-U' : '-i';
      await runChecked(
        ['rpm', mode, '--oldpackage', ...spec.installOptions, '--', ...all.map((it) => sourceOf(it.spec))],
        { env: spec.environment },
      );
    },
    // Without the option, rpm refuses a name that is installed in several versions or for several architectures.
    remove: (spec, { name }) =>
      runChecked(['rpm', '-e', '--allmatches', ...spec.uninstallOptions, name], { env: spec.environment }),
  };
}

/** The install options that decide which versions are on offer. */
const repositoryOptions = ({ installOptions }: PackageSpec): string[] =>
  installOptions.filter((option) => /^--(enablerepo|disablerepo|disableexcludes|repo|setopt)=/.test(option));

/** Rows of `name.architecture version repository`, which wrap onto the next line when a name is long. */
function parseListing(output: string): { name: string; version: string }[] {
  const [rows = ''] = output.split(/^Obsoleting/m);
  const matches = rows.matchAll(/^(\S+\.\w+)\s+((?:\d+:)?\w\S*-\S+)\s+\S+[ \t]*$/gm);
  const listed = Array.from(matches, ([, name = '', version = '']) => ({ name, version: withoutZeroEpoch(version) }));
  return listed.filter(({ name }) => !name.endsWith('.src'));
}

function requestOf({ spec, current, version }: Installation): string {
  if (spec.source !== undefined) return spec.source;
  if (version === undefined) return current.name;
  const architecture = ARCHITECTURE.exec(current.name)?.[0] ?? '';
  return `${current.name.slice(0, current.name.length - architecture.length)}-${version}${architecture}`;
}

function verbOf({ spec, current, version }: Installation): string {
  const installed = current.versions.at(-1);
  if (installed === undefined || (spec.installOnly && version !== undefined)) return 'install';
  return version !== undefined && compareRpmVersions(installed, version) > 0 ? 'downgrade' : 'upgrade';
}

export function dnfManager(command: 'dnf' | 'yum', rpm: PackageManager): PackageManager {
  const updates = new Map<string, { name: string; version: string }[]>();
  return {
    ...rpm,
    name: command,
    command,
    hasRepositories: true,
    purges: true,
    latest: async (spec, { name, versions }) => {
      if (spec.source !== undefined) return versionInFile(spec.source);
      const options = repositoryOptions(spec);
      if (!updates.has(options.join(' '))) {
        const { status, stdout, stderr } = await runCommand([command, '-q', '-y', ...options, 'check-update']);
        if (status !== 0 && status !== UPDATES_EXIST) {
          throw problem('command-failed', `${command} check-update returned ${status}: ${stderr.trim()}`);
        }
        updates.set(options.join(' '), parseListing(stdout));
      }
      const offered = updates
        .get(options.join(' '))
        ?.filter((it) => [it.name, it.name.replace(/\.\w+$/, '')].includes(name));
      return [...versions, ...(offered ?? []).map((it) => it.version)].sort(inOrder).at(-1) ?? '';
    },
    available: async (spec) => {
      const listing = await commandOutput([
        command,
        '-q',
        '-y',
        ...repositoryOptions(spec),
        'list',
        '--showduplicates',
        spec.name,
      ]);
      return parseListing(listing).map(({ version }) => version);
    },
    install: async (first, ...others) => {
      const { spec } = first;
      // `install` takes any package that provides the name, whereas `list` knows only real ones.
      for (const { current, spec: own } of spec.allowsVirtual === false ? [first, ...others] : []) {
        if (own.source === undefined)
          await runChecked([command, '-q', '-y', ...repositoryOptions(spec), 'list', current.name]);
      }
      // dnf5 takes a command's own options, such as --allowerasing, only after the command.
      const requests = [first, ...others].map(requestOf);
      await runChecked([command, '-q', '-y', verbOf(first), ...spec.installOptions, ...requests], {
        env: spec.environment,
      });
    },
    // As in Puppet, only `purged` takes away the packages that depend on this one.
    remove: (spec, current, purge) =>
      purge
        ? runChecked([command, '-q', '-y', 'remove', current.name], { env: spec.environment })
        : rpm.remove(spec, current, false),
  };
}
