import { problem } from '@bunraku/values';
import { commandOutput, runChecked, runCommand, type CommandOptions } from '../../system/command.ts';
import { installed, notInstalled, whileUnchanged } from './manager.ts';
import type { Installation, PackageManager, PackageSpec, PackageState, Stamp } from './manager.ts';
import { comparePythonVersions, isPythonPrerelease } from './other-versions.ts';

/** Refusing this one, every pip says which versions it could have had. */
const IMPOSSIBLE_VERSION = '999!0.dev0+none';
const QUIET = { PIP_DISABLE_PIP_VERSION_CHECK: '1', PIP_NO_INPUT: '1' };

const withoutExtras = (name: string): string => name.replace(/\[.*/, '');
/** As PEP 503 has it. */
const normalized = (name: string): string =>
  withoutExtras(name)
    .toLowerCase()
    .replaceAll(/[-_.]+/g, '-');

function requestOf({ spec: { name, source, ensure }, version }: Installation): string[] {
  if (source !== undefined) return [`${source}${version === undefined ? '' : `@${version}`}#egg=${name}`];
  if (version !== undefined) return [`${name}==${version}`];
  return ensure[0] === 'latest' ? ['--upgrade', name] : [name];
}

export function pipManager(name: string, command: string, stamp: Stamp): PackageManager {
  const optionsFor = ({ environment }: PackageSpec): CommandOptions => ({
    env: { ...QUIET, ...environment },
    keepLocale: true,
  });

  async function load(): Promise<Map<string, PackageState>> {
    const rows = (await commandOutput([command, 'list', '--format=freeze'], { env: QUIET })).matchAll(
      /^([\w.-]+)===?(\S+)$/gm,
    );
    return new Map(Array.from(rows, ([, own = '', version = '']) => [normalized(own), installed(own, [version])]));
  }

  async function available(spec: PackageSpec): Promise<string[]> {
    const probe = [command, 'install', ...spec.installOptions, `${spec.name}==${IMPOSSIBLE_VERSION}`];
    const { stdout } = await runCommand(probe, { ...optionsFor(spec), combine: true });
    const versions = /from versions: (\d.*)\)/.exec(stdout)?.[1]?.split(', ');
    if (!versions) throw problem('no-candidate', `Could not find the versions of ${spec.name}: ${stdout.trim()}`);
    const takesAll = spec.installOptions.includes('--pre') || versions.every(isPythonPrerelease);
    return versions.filter((version) => takesAll || !isPythonPrerelease(version));
  }

  const database = whileUnchanged(stamp, load);
  return {
    name,
    command,
    hasRepositories: true,
    takesRevisions: true,
    unused: ['mark', 'responsefile', 'install_only'],
    compare: comparePythonVersions,
    query: async (spec) => (await database()).get(normalized(spec.name)) ?? notInstalled(withoutExtras(spec.name)),
    list: async () => [...(await database()).values()],
    available,
    latest: async (spec, { versions }) => [...versions, ...(await available(spec))].sort(comparePythonVersions).at(-1)!,
    install: (installation) => {
      const { spec } = installation;
      return runChecked(
        [command, 'install', '-q', ...spec.installOptions, ...requestOf(installation)],
        optionsFor(spec),
      );
    },
    remove: (spec, current) => {
      // Without it, a pip that was told to install into the system's Python refuses to take the package out again.
      const consent = spec.installOptions.filter((option) => option === '--break-system-packages');
      return runChecked(
        [command, 'uninstall', '-y', '-q', ...consent, ...spec.uninstallOptions, current.name],
        optionsFor(spec),
      );
    },
  };
}
