import os from 'node:os';
import { fileURLToPath } from 'node:url';
import { problem } from '@bunraku/values';
import { runCommand } from '../../system/command.ts';
import { installed, whileUnchanged, type PackageManager, type PackageSpec, type Stamp } from './manager.ts';
import { compareGemVersions, isGemPrerelease } from './other-versions.ts';

const isRepository = (source: string): boolean => /^(https?|s3):/i.test(source);

/** Rows of `name (2.0 x86_64-linux, default: 1.0)`. */
function parseList(output: string): Map<string, string[]> {
  const versionsIn = (list: string): string[] =>
    list
      .replace('default: ', '')
      .split(', ')
      .map((entry) => entry.split(' ')[0]!);
  const rows = output.matchAll(/^(\S+) \((.+)\)$/gm);
  return new Map(Array.from(rows, ([, name = '', list = '']) => [name, versionsIn(list).sort(compareGemVersions)]));
}

/** Undefined unless the source is a gem's own file. */
function fileOf({ source }: PackageSpec): string | undefined {
  if (source === undefined || isRepository(source)) return undefined;
  if (source.startsWith('puppet:')) throw problem('bad-source', 'puppet:// URLs are not supported as gem sources');
  return source.startsWith('file:') ? fileURLToPath(source) : source;
}

const sourceOptions = ({ source }: PackageSpec): string[] => (source === undefined ? [] : ['--source', source]);

/** The install options that decide which versions are on offer. */
const repositoryOptions = ({ installOptions }: PackageSpec): string[] =>
  installOptions.filter(
    (option, at) =>
      /^--(clear-sources$|source|(no-)?http-proxy)/.test(option) ||
      /^--(source|http-proxy)$/.test(installOptions[at - 1] ?? ''),
  );

export function gemManager(name: 'gem' | 'puppet_gem', command: string, stamp: Stamp): PackageManager {
  const own = name === 'puppet_gem' ? { PKG_CONFIG_PATH: '/opt/puppetlabs/puppet/lib/pkgconfig' } : {};

  /** gem exits 0 after some errors. The arguments stay out of the message, since a source may hold a password. */
  async function gem(args: readonly string[], environment: PackageSpec['environment'] = {}): Promise<string> {
    const env = { HOME: os.homedir(), ...own, ...environment };
    const { status, stdout, stderr } = await runCommand([command, ...args], { env, keepLocale: true });
    if (status === 0 && !/^ERROR|Unable to download/m.test(stderr)) return stdout;
    throw problem('command-failed', `${command} ${args[0]} failed: ${(stdout + stderr).trim()}`);
  }

  async function available(spec: PackageSpec): Promise<string[]> {
    const file = fileOf(spec);
    if (file !== undefined)
      return (await gem(['specification', file, 'version'])).match(/(?<=^version: '?)[\w.]+/m) ?? [];
    const where = [...repositoryOptions(spec), ...sourceOptions(spec)];
    const listing = await gem(['list', '--remote', '--all', ...where, '--exact', spec.name], spec.environment);
    return (
      parseList(listing)
        .get(spec.name)
        ?.filter((version) => !isGemPrerelease(version)) ?? []
    );
  }

  const database = whileUnchanged(stamp, async () => parseList(await gem(['list', '--local'])));
  return {
    name,
    command,
    hasRepositories: true,
    unused: ['mark', 'responsefile', 'install_only'],
    compare: compareGemVersions,
    nameOfVersion: (gemName, version) => `${gemName}:${version}`,
    query: async (spec) => {
      const [gemName = '', only] = spec.name.split(':');
      const versions = (await database()).get(gemName) ?? [];
      return installed(
        spec.name,
        versions.filter((version) => only === undefined || compareGemVersions(version, only) === 0),
      );
    },
    list: async () => Array.from(await database(), (entry) => installed(...entry)),
    available,
    latest: async (spec) => {
      const latest = (await available(spec)).at(-1);
      if (latest === undefined) throw problem('no-candidate', `Could not find the latest version of ${spec.name}`);
      return latest;
    },
    install: async ({ spec, version }) => {
      const wanted = fileOf(spec) ?? [...(version ? ['-v', version] : []), ...sourceOptions(spec), spec.name];
      await gem(['install', '--no-document', ...[wanted].flat(), ...spec.installOptions], spec.environment);
    },
    remove: async (spec) => {
      const [gemName = '', only] = spec.name.split(':');
      const which = only === undefined ? ['--all'] : ['-v', only];
      await gem(['uninstall', '--executables', ...which, gemName, ...spec.uninstallOptions], spec.environment);
    },
  };
}
