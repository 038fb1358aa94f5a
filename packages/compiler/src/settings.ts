export type VisibleSetting = string | number | boolean | null | readonly VisibleSetting[];

/** The settings that a compile depends on, as plain data that can be sent to a worker. Paths are absolute. */
export interface CompilerSettings {
  readonly environmentpath: readonly string[];
  readonly basemodulepath: readonly string[];
  readonly vendormoduledir?: string | undefined;
  /** Replaces every environment's own module path. */
  readonly modulepath?: readonly string[] | undefined;
  /** For some folders of modules, another that is searched just before. */
  readonly moduleOverlays?: Readonly<Record<string, string>> | undefined;
  /** Environments that are not a folder of their name on `environmentpath`, by name. */
  readonly environmentRoots?: Readonly<Record<string, string>> | undefined;
  /** For an environment that names no manifest, or for all if it is forced. A relative place starts at its root. */
  readonly siteManifest?: { readonly place: string; readonly isForced: boolean } | undefined;
  /** The global Hiera layer's configuration, which need not exist. */
  readonly hieraConfig?: string | undefined;
  /** By a module's folder, the `hiera.yaml` that a spec puts in place of its own; null for none. */
  readonly moduleHieraConfigs?: Readonly<Record<string, string | null>> | undefined;
  readonly strict: 'off' | 'warning' | 'error';
  readonly strictVariables: boolean;
  readonly includeLegacyFacts: boolean;
  /** As in a spec. A null that a node sends is an empty string. */
  readonly keepsUndefFacts?: boolean | undefined;
  readonly realizeOwnExports: boolean;
  readonly collectsExports: boolean;
  /** The version of Puppet that modules are told, and whose behaviour holds where versions differ. */
  readonly puppetVersion: string;
  /** Whether a newer node is told its own version as the server's. */
  readonly followsNodeVersion: boolean;
  readonly implementation: string;
  /** 0 for no limit. */
  readonly compileTimeoutSeconds: number;
  /** Where parsed code may be kept between processes. */
  readonly cacheDirectory?: string | undefined;
  /** What manifests read as `$settings::name`, and Ruby as `Puppet[:name]`. */
  readonly visible: Readonly<Record<string, VisibleSetting>>;
  /** Those of them that are made from `certname`, as the text around it, unless the user chose that name. */
  readonly visibleByCertname?: Readonly<Record<string, readonly string[]>> | undefined;
}

export const DEFAULT_COMPILER_SETTINGS: CompilerSettings = {
  environmentpath: [],
  basemodulepath: [],
  strict: 'warning',
  strictVariables: false,
  includeLegacyFacts: true,
  realizeOwnExports: false,
  collectsExports: true,
  puppetVersion: '7.34.0',
  followsNodeVersion: true,
  implementation: 'puppet',
  compileTimeoutSeconds: 300,
  visible: {},
};
