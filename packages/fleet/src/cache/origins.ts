/** Where a module comes from: as it is asked for, and once that has been settled. */
import type { Place } from '@bunraku/values';

export interface WantedFromGit {
  readonly kind: 'git';
  readonly url: string;
  /** Branches, tags or commits, of which the first that exists is taken. */
  readonly refs: readonly string[];
  /** Where a tag has the same name as a branch. */
  readonly prefersBranch?: boolean | undefined;
}

export interface WantedFromForge {
  readonly kind: 'forge';
  /** `owner-name` */
  readonly slug: string;
  /** Exact, or `latest`. Without one, the latest will do, and so will the one that is in use. */
  readonly version?: string | undefined;
  readonly forge?: string | undefined;
}

export type Wanted = WantedFromGit | WantedFromForge;

export interface GitOrigin {
  readonly kind: 'git';
  readonly url: string;
  readonly commit: string;
}

export interface ForgeOrigin {
  readonly kind: 'forge';
  readonly url: string;
  readonly slug: string;
  readonly version: string;
  /** Of the archive, as `sha256-HEX`, or `md5-HEX` from a Forge that has no better. */
  readonly checksum: string;
}

/** Always gives the same files. Its URL holds no password. */
export type Origin = GitOrigin | ForgeOrigin;

/** Equal for the same files. */
export const keyOf = (origin: Origin): string => (origin.kind === 'git' ? origin.commit : origin.checksum);

interface Placed {
  readonly name: string;
  /** Its own folder, relative to the one that it is installed in. */
  readonly folder: string;
  readonly excludeSpec?: boolean | undefined;
}

export interface WantedModule extends Placed {
  readonly wanted: Wanted;
  readonly at?: Place | undefined;
}

export interface LockedModule extends Placed {
  readonly origin: Origin;
}
