import { problem } from '@bunraku/values';
import type { Attributes, Awaitable } from '../provider.ts';
import type { VersionOrder } from './versions.ts';

export interface PackageSpec {
  readonly name: string;
  /** `present`, `absent`, `purged`, `latest`, versions or ranges. Any will do, and the first is what is installed. */
  readonly ensure: readonly string[];
  readonly manager: PackageManager;
  readonly mark: 'hold' | 'none' | undefined;
  readonly source: string | undefined;
  readonly responseFile: string | undefined;
  readonly keepsConfiguration: boolean;
  readonly allowsCdrom: boolean;
  readonly allowsVirtual: boolean | undefined;
  readonly installOnly: boolean;
  readonly installOptions: readonly string[];
  readonly uninstallOptions: readonly string[];
  /** For the commands that install and remove. */
  readonly environment: Readonly<Record<string, string>>;
  /** A rollback is putting back a package that had come as a dependency. */
  readonly wasAutomatic: boolean;
  /** The parameters that say how to reach the package, which a rollback needs too. */
  readonly access: Attributes;
}

export interface PackageState {
  /** The real package's, where another name was asked for. */
  readonly name: string;
  /** From the oldest. Empty when the package is not installed; more than one only with rpm and gem. */
  readonly versions: readonly string[];
  /** Not installed, but not gone either: its configuration is left, or its installation broke off. */
  readonly leftovers: boolean;
  readonly held: boolean;
}

export interface Installation {
  readonly spec: PackageSpec;
  readonly current: PackageState;
  /** Undefined leaves the choice to the package manager. */
  readonly version: string | undefined;
}

/** One way to query and change packages. It decides nothing. */
export interface PackageManager {
  readonly name: string;
  readonly command: string;
  /** Whether it fetches packages by name, and so can bring back one that was removed. */
  readonly hasRepositories: boolean;
  /** Attributes of the type that mean nothing to it. */
  readonly unused: readonly string[];
  readonly compare: VersionOrder;
  /** Whether a package that is not there at all counts as `purged`, and not as `absent`. */
  readonly purges?: boolean;
  /** Whether one call for several packages does what a call for each would. */
  readonly joins?: boolean;
  /** With a `source`, `ensure` names a revision of it, which the version that gets installed need not match. */
  readonly takesRevisions?: boolean;
  /** Given where versions always live side by side: a name that stands for that one version. */
  readonly nameOfVersion?: (name: string, version: string) => string;
  /** Given where the tool notes which packages came as dependencies, and our changes clear that note. */
  readonly automatic?: { isMarked(name: string): Promise<boolean>; mark(name: string): Promise<void> };
  query(spec: PackageSpec): Promise<PackageState>;
  list(): Promise<readonly PackageState[]>;
  /** The version that `latest` stands for. */
  latest(spec: PackageSpec, current: PackageState): Promise<string>;
  available(spec: PackageSpec): Awaitable<readonly string[]>;
  /** Several are given only if none is installed and they agree on their options. */
  install(first: Installation, ...others: Installation[]): Promise<void>;
  remove(spec: PackageSpec, current: PackageState, purge: boolean): Promise<void>;
  /** The installed packages that these cannot be installed without, at any distance. */
  requiredBy?(names: readonly string[]): Promise<ReadonlySet<string>>;
  hold?(name: string, held: boolean): Promise<void>;
}

export const notInstalled = (name: string): PackageState => ({ name, versions: [], leftovers: false, held: false });

export const installed = (name: string, versions: readonly string[]): PackageState => ({
  ...notInstalled(name),
  versions,
});

export function sourceOf({ source, manager }: PackageSpec): string {
  if (source !== undefined) return source;
  throw problem('missing-parameter', `You cannot install ${manager.name} packages without a source`);
}

/** Text that changes whenever the run may have changed what is installed. */
export type Stamp = () => string;

/** Calls `load` again only when `stamp` says that the database has changed, whoever changed it. */
export function whileUnchanged<T>(stamp: () => Awaitable<string>, load: () => Promise<T>): () => Promise<T> {
  let known: { stamp: string; value: T } | undefined;
  return async () => {
    const now = await stamp();
    if (known?.stamp !== now) known = { stamp: now, value: await load() };
    return known.value;
  };
}
