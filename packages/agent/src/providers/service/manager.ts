import type { Regexp } from '@bunraku/values';

export type Action = 'start' | 'stop' | 'restart';

/** `fixed` is a unit that cannot be enabled or disabled by itself, and counts as either. */
export type BootState = 'true' | 'false' | 'mask' | 'fixed';

export interface ServiceSpec {
  readonly name: string;
  readonly provider: string | undefined;
  readonly ensure: 'running' | 'stopped' | undefined;
  readonly enable: Exclude<BootState, 'fixed'> | undefined;
  /** The manifest's own commands, as programs and arguments, which win over the manager's. */
  readonly commands: Readonly<Record<Action | 'status', readonly string[] | undefined>>;
  readonly binary: string | undefined;
  /** Read on demand: systemd has no use for it, so a bad one must not refuse the catalog. */
  readonly pattern: () => Regexp | undefined;
  readonly hasStatus: boolean;
  readonly hasRestart: boolean;
  readonly scriptFolders: readonly string[];
  /** Empty and false outside a rollback. Each link is `PATH=TARGET`. */
  readonly restoring: {
    readonly links: readonly string[];
    readonly isRecovery: boolean;
    readonly wasUnregistered?: boolean | undefined;
  };
}

/** One way to ask about services and change them. */
export interface ServiceManager {
  readonly name: string;
  isRunning(spec: ServiceSpec): Promise<boolean>;
  start(spec: ServiceSpec): Promise<void>;
  stop(spec: ServiceSpec): Promise<void>;
  /** False if it has no way to, so that the service must be stopped and started. */
  restart(spec: ServiceSpec): Promise<boolean>;
  /** Called before a start or restart, also one by the manifest's own command. */
  prepare?(spec: ServiceSpec): Promise<void>;
  readonly boot?: {
    read(spec: ServiceSpec): Promise<BootState>;
    write(spec: ServiceSpec, wanted: Exclude<BootState, 'fixed'>): Promise<void>;
    /** The links that disabling removes, where enabling would not make the same ones again. */
    links?(spec: ServiceSpec): string[];
  };
}
