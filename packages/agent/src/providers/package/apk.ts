import fs from 'node:fs';
import { problem } from '@bunraku/values';
import { commandOutput, runChecked } from '../../system/command.ts';
import { stampOf } from '../text/text-file.ts';
import { installed, notInstalled, whileUnchanged } from './manager.ts';
import type { PackageManager, PackageSpec, PackageState } from './manager.ts';
import { compareAlpineVersions } from './other-versions.ts';

const DATABASE = '/lib/apk/db/installed';
const LOCK_WAIT_SECONDS = 120;

interface Database {
  readonly packages: ReadonlyMap<string, PackageState>;
  /** By the other names that they provide. */
  readonly providers: ReadonlyMap<string, PackageState>;
}

/** One paragraph for each package, as apk-v2(5) describes. */
async function loadDatabase(): Promise<Database> {
  const [packages, providers] = [new Map<string, PackageState>(), new Map<string, PackageState>()];
  for (const paragraph of (await fs.promises.readFile(DATABASE, 'utf8')).split('\n\n')) {
    const [name, version, provides] = [/^P:(.*)/m, /^V:(.*)/m, /^p:(.*)/m].map((field) => field.exec(paragraph)?.[1]);
    if (name === undefined || version === undefined) continue;
    const state = installed(name, [version]);
    packages.set(name, state);
    for (const provided of provides?.split(' ') ?? []) providers.set(provided.replace(/=.*/, ''), state);
  }
  return { packages, providers };
}

/** `name@tag` chooses a repository. */
const withoutTag = (name: string): string => name.replace(/@.*/, '');

const apk = ({ environment }: PackageSpec, ...args: string[]): Promise<void> =>
  runChecked(['apk', '--wait', String(LOCK_WAIT_SECONDS), ...args], { env: environment });

/** Under each version are the places that have it: the database, and repositories with their tags. */
async function available({ name, installOptions }: PackageSpec): Promise<string[]> {
  const options = installOptions.filter((option) => /^(--repository=|--no-cache$|--update-cache$|-U$)/.test(option));
  const policy = await commandOutput(['apk', ...options, 'policy', withoutTag(name)]);
  const isUsable = (place: string): boolean => !place.startsWith('@') || name.endsWith(place.split(' ')[0]!);
  return Array.from(policy.matchAll(/^ {2}(\S+):\n((?: {4}.*\n)*)/gm)).flatMap(([, version = '', places = '']) =>
    places.trim().split(/\n */).some(isUsable) ? version : [],
  );
}

export function apkManager(): PackageManager {
  const database = whileUnchanged(() => stampOf(DATABASE), loadDatabase);
  return {
    name: 'apk',
    command: 'apk',
    hasRepositories: true,
    joins: true,
    unused: ['mark', 'responsefile', 'install_only'],
    compare: compareAlpineVersions,
    query: async ({ name, allowsVirtual = true }) => {
      const { packages, providers } = await database();
      const plain = withoutTag(name);
      return packages.get(plain) ?? (allowsVirtual ? providers.get(plain) : undefined) ?? notInstalled(plain);
    },
    list: async () => [...(await database()).packages.values()],
    available,
    latest: async (spec, { versions }) => [...versions, ...(await available(spec))].sort(compareAlpineVersions).at(-1)!,
    install: async (...all) => {
      const [{ spec, current }] = all;
      const upgrade = current.versions.length > 0 && spec.ensure[0] === 'latest' ? ['--upgrade'] : [];
      const requests = all.map((it) => it.spec.source ?? it.spec.name + (it.version ? `=${it.version}` : ''));
      await apk(spec, 'add', ...upgrade, ...spec.installOptions, ...requests);
      // apk would keep the version as a lasting constraint, where other managers only install it.
      const pinned = all.filter((it) => it.version !== undefined && it.spec.source === undefined);
      if (pinned.length > 0) await apk(spec, 'add', ...spec.installOptions, ...pinned.map((it) => it.spec.name));
    },
    remove: async (spec, { name }) => {
      await apk(spec, 'del', ...spec.uninstallOptions, ...new Set([withoutTag(spec.name), name]));
      // It exits 0 when it has only dropped its wish for the package.
      if ((await database()).packages.has(name)) throw problem('still-installed', `Other packages still need ${name}`);
    },
  };
}
