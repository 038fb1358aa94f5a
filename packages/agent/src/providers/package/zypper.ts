import { problem } from '@bunraku/values';
import { runCommand } from '../../system/command.ts';
import type { Installation, PackageManager, PackageSpec } from './manager.ts';
import { inOrder, versionInFile } from './redhat.ts';

const LOCK_WAIT_SECONDS = 120;
/** Besides 0: updates exist, or the machine or zypper itself should be restarted. */
const SUCCESSES = [0, 100, 101, 102, 103];
const NOTHING_FOUND = 104;
/** Manifests give these among the install options, and zypper wants them before its command. */
const GLOBAL_OPTION = /^--(no-gpg-checks?|gpg-auto-import-keys|no-refresh)$/;

async function zypper(spec: PackageSpec, args: readonly string[], statuses = SUCCESSES): Promise<string> {
  const argv = [
    'zypper',
    '--non-interactive',
    ...spec.installOptions.filter((option) => GLOBAL_OPTION.test(option)),
    ...args,
  ];
  const env = { ZYPP_LOCK_TIMEOUT: String(LOCK_WAIT_SECONDS), ...spec.environment };
  const { status, stdout, stderr } = await runCommand(argv, { env });
  if (statuses.includes(status)) return stdout;
  throw problem('command-failed', `Execution of '${argv.join(' ')}' returned ${status}: ${(stdout + stderr).trim()}`);
}

/** The editions of one package among the elements of zypper's XML. */
function editionsIn(xml: string, name: string): string[] {
  const elements = xml.match(/<(?:update|solvable) [^>]*>/g) ?? [];
  return elements.flatMap((element) => {
    const attribute = (key: string): string => new RegExp(` ${key}="([^"]*)"`).exec(element)?.[1] ?? '';
    const isWanted = [attribute('name'), `${attribute('name')}.${attribute('arch')}`].includes(name);
    return isWanted ? attribute('edition').replace(/^0:/, '') : [];
  });
}

const requestOf = ({ spec, current, version }: Installation): string =>
  spec.source ?? (version === undefined ? current.name : `${current.name}=${version}`);

export function zypperManager(rpm: PackageManager): PackageManager {
  let updates: string | undefined;
  return {
    ...rpm,
    name: 'zypper',
    command: 'zypper',
    hasRepositories: true,
    latest: async (spec, { name, versions }) => {
      if (spec.source !== undefined) return versionInFile(spec.source);
      updates ??= await zypper(spec, ['--xmlout', 'list-updates']);
      return [...versions, ...editionsIn(updates, name)].sort(inOrder).at(-1)!;
    },
    available: async (spec) => {
      const search = ['--xmlout', 'search', '--match-exact', '--type', 'package', '--details', spec.name];
      return editionsIn(await zypper(spec, search, [...SUCCESSES, NOTHING_FOUND]), spec.name);
    },
    install: async (...all) => {
      const [{ spec }] = all;
      const isPinned = all.some(({ version }) => version !== undefined);
      await zypper(spec, [
        '--quiet',
        'install',
        '--auto-agree-with-licenses',
        ...(isPinned ? ['--oldpackage'] : spec.allowsVirtual === false ? ['--name'] : []),
        ...spec.installOptions.filter((option) => !GLOBAL_OPTION.test(option)),
        ...all.map(requestOf),
      ]);
    },
    remove: async (spec, { name }) => {
      await zypper(spec, ['--quiet', 'remove', ...spec.uninstallOptions, name]);
    },
  };
}
