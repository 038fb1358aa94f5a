// Everything that `import … from 'bunraku'` promises. This file is published as it is, and index.ts is checked against it.

export interface Resource {
  readonly type: string;
  readonly title: string;
  readonly tags: readonly string[];
  readonly file?: string;
  readonly line?: number;
  /** In Puppet's rich JSON, as `JSON.parse` reads it. Sensitive values are here in the clear. */
  readonly parameters?: Readonly<Record<string, unknown>>;
}

/** Frozen. `json` is the catalog itself, and the other fields are a view of it. */
export interface Catalog {
  readonly node: string;
  readonly environment: string;
  readonly classes: readonly string[];
  readonly resources: readonly Resource[];
  /** Puppet's rich JSON, which keeps `1.0` and 64-bit integers exact. */
  readonly json: string;
}

export interface LogMessage {
  readonly level: 'debug' | 'info' | 'notice' | 'warning' | 'err' | 'alert' | 'emerg' | 'crit';
  /** It starts with the resource's path or the place in a file, if it has one. */
  readonly message: string;
}

export interface Options {
  /** By name, written as flags would be. They win over the settings file in `confdir`. */
  readonly settings?: Readonly<Record<string, string | number | boolean>>;
  /** Gets the messages of every level. Nothing is printed. */
  readonly log?: (entry: LogMessage) => void;
}

export interface CompileOptions extends Options {
  /** By default the node's stored facts, or else this machine's. */
  readonly facts?: Readonly<Record<string, unknown>>;
}

export interface ApplyOptions extends Options {
  /** Once it is aborted, the current resource is finished and the rest are skipped. */
  readonly signal?: AbortSignal;
}

export type Difference =
  | {
      readonly subject: 'resource';
      readonly action: 'added' | 'removed' | 'changed';
      /** Such as `File[/etc/motd]`. */
      readonly resource: string;
      /** The names of the values that differ. */
      readonly values: readonly string[];
    }
  | {
      readonly subject: 'relationship';
      readonly action: 'added' | 'removed';
      readonly source: string;
      readonly relation: 'before' | 'notifies' | 'contains';
      readonly target: string;
    };

/** The lists hold references such as `File[/etc/motd]`. */
export interface Run {
  readonly status: 'changed' | 'unchanged' | 'failed';
  /** False if the catalog was refused or the run was stopped. */
  readonly completed: boolean;
  /** What differed from the catalog, whether or not it was then changed. */
  readonly outOfSync: readonly string[];
  readonly changed: readonly string[];
  readonly failed: readonly string[];
}

/** Compiles a node as `bunraku compile` does, and writes nothing to the store. It blocks the thread while it evaluates. */
export declare function compile(node: string, options?: CompileOptions): Promise<Catalog>;

/** Checks and reads a catalog's JSON, from bunraku or from Puppet. */
export declare function readCatalog(json: string): Catalog;

/** The resources and relationships that differ. Tags, places in files and manifest order do not count. */
export declare function diffCatalogs(from: Catalog, to: Catalog): Difference[];

/** Applies a catalog to this machine as `bunraku apply --catalog` does. A failed resource does not reject. */
export declare function apply(catalog: Catalog, options?: ApplyOptions): Promise<Run>;
