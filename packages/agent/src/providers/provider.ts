// What the transaction asks of a resource type. For each resource in turn it reads and plans (`plan`), journals
// (`Plan.undo`) and changes (`Change.apply`). Under noop it stops after the first step, so no provider decides it.
import type { Catalog, CatalogResource, ResourceSchema } from '@bunraku/catalog';
import type { RelationshipGraph } from '@bunraku/catalog/graph';
import type { Hash, Log, LogLevel, Value } from '@bunraku/values';
import type { Capabilities } from './capabilities.ts';
import type { FileServices } from './file/services.ts';

export type Awaitable<T> = T | Promise<T>;
export type Attributes = ReadonlyMap<string, Value>;

/** A resource of the current run. */
export interface Resource {
  /** `File[/a]`. */
  readonly ref: string;
  /** Lower case. */
  readonly type: string;
  readonly title: string;
  /** With those that the title stands for. Deferred values are resolved, Sensitive ones bare, `undef` left out. */
  readonly parameters: Attributes;
  /** The parameters that touched anything Sensitive. The transaction hides their values in events and errors. */
  readonly sensitive: ReadonlySet<string>;
  readonly declaration: CatalogResource;
  /** From the stage down to the resource itself. */
  readonly containmentPath: readonly string[];
  /** Only for Ruby types that ask, and for reading what noop has left missing. It never decides a change. */
  readonly noop: boolean;
  /** The level at which its changes are logged. */
  readonly loglevel: LogLevel;
  /** Logs under the resource's path, or that of one of its properties. */
  log(level: LogLevel, message: string, property?: string): void;
  /** Hides its secrets in text that others wrote. */
  scrub(text: string): string;
  /** Sets parameters of a resource whose turn has not come; it is validated again when it does. */
  amend(parameters: Attributes, sensitive?: readonly string[]): void;
}

/** One property that is out of sync; it becomes one event. */
export interface Change {
  readonly property: string;
  readonly before: Value;
  readonly after: Value;
  /** The report's two values, where they are not the log's: an owner's number for its name. */
  readonly reported?: readonly [before: Value, after: Value] | undefined;
  /** By default "created" or "removed" for `ensure`, else "mode changed 'a' to 'b'". */
  readonly message?: string | undefined;
  /** The event's name; by default `TYPE_created`, `TYPE_removed` or `PROPERTY_changed`. */
  readonly event?: string | undefined;
  /** Hides the values although no parameter of this name is Sensitive. */
  readonly sensitive?: boolean | undefined;
  /** The change makes a pending refresh needless, as starting a service does. */
  readonly cancelsRefresh?: boolean | undefined;
  /** Why the property could not even be compared. It then fails, under noop too, and nothing is applied. */
  readonly failure?: string | undefined;
  /** Makes the change, or throws; the later changes are still tried. Left out when `flush` does the work. */
  apply?(): Awaitable<void>;
}

/** How to take a plan back. Records are data, so they outlive the process. */
export type Undo =
  /** The journal keeps what is at `path` now (nothing, a file, a link or a directory), with all below it if `tree`. */
  | {
      readonly kind: 'path';
      readonly path: string;
      readonly tree?: boolean | undefined;
      /** The change leaves the content alone, so no copy is needed. */
      readonly metadataOnly?: boolean | undefined;
      /** The SHA-256 (hex) of the content to come. After a crash it tells the run's work from a later edit. */
      readonly becomes?: string | undefined;
    }
  /** Rollback applies `before` through the provider, unless `after` no longer holds. Both include the namevars. */
  | {
      readonly kind: 'resource';
      /** Given when the change also touches a resource of another type. */
      readonly type?: string | undefined;
      readonly before: Attributes;
      readonly after: Attributes;
    }
  | { readonly kind: 'irreversible'; readonly reason: string };

export interface Plan {
  /** In the order in which they are made; empty when the resource is in sync. */
  readonly changes: readonly Change[];
  /**
   * For a provider that compares each property just before it changes it. `changes` then holds only the first that is
   * out of sync, and each of these is asked for once the one before it has been tried. `undo` must cover them all.
   */
  later?(): AsyncIterable<Change>;
  /** Called just before the first change. An empty list says that nothing on the machine changes. */
  undo(): Awaitable<readonly Undo[]>;
  /** Called once, after the changes, if any of them succeeded. */
  flush?(): Awaitable<void>;
  /** Asked at its turn of a plan given to `batching.applyTogether`: true if it would now be in sync had each gone alone. */
  isMoot?(): Awaitable<boolean>;
  /** The wanted values in the form of `Change.before`, where the catalog's are not; they tell drift from a new wish. */
  wanted?(): Attributes;
}

export const IN_SYNC: Plan = { changes: [], undo: () => [] };

/** All the changes of a plan that is out of sync, each when the caller is ready for it. */
export const changesOf = (plan: Plan): Iterable<Change> | AsyncIterable<Change> =>
  plan.later ? withLaterChanges(plan) : plan.changes;

async function* withLaterChanges(plan: Plan): AsyncIterable<Change> {
  yield* plan.changes;
  yield* plan.later!();
}

/** A resource that a provider adds to the run. One that the catalog already has is dropped. */
export interface Generated {
  /** Lower case. */
  readonly type: string;
  readonly title: string;
  /** The parent's tags, container, relationships, `noop`, `schedule` and `loglevel` are inherited. */
  readonly parameters: Attributes;
  readonly sensitive?: readonly string[] | undefined;
  /** It is removed only for being unmanaged, so the purge guard applies. */
  readonly purging?: boolean | undefined;
  /** It is removed to free space, which a copy in the journal would defeat. */
  readonly unjournaled?: boolean | undefined;
}

/** Something that is on the machine. */
export interface Instance {
  readonly title: string;
  readonly parameters: Attributes;
}

/**
 * One object serves all resources of its kind for one run. `Spec` is whatever `validate` makes of a resource. A type
 * needs only `validate` and `plan`, and takes on such capabilities as it has use for.
 */
export interface Provider<Spec = unknown> extends Capabilities<Spec> {
  /** Throws `problem(…)` for a bad value, which refuses the whole catalog before any change. Reads nothing. */
  validate(resource: Resource): Awaitable<Spec>;
  /** Reads the machine and compares. Changes nothing. */
  plan(spec: Spec): Awaitable<Plan>;
  /** Called once when the run ends, however it ends. */
  close?(): Awaitable<void>;
}

/** The resources of the run, generated ones included. Types are lower case. */
export interface RunResources {
  /** By title, alias or namevar. */
  find(type: string, name: string): Resource | undefined;
  ofType(type: string): readonly Resource[];
  all(): readonly Resource[];
}

/** What a run is told of the machine and its modules. */
export interface Host {
  readonly facts: Hash;
  readonly vardir: string;
  /** The `lib` folders that hold modules' Ruby types and providers. */
  readonly libraries: readonly string[];
  readonly files: FileServices;
  /** Answers `Puppet[:name]` in Ruby; undefined for a setting that does not exist. */
  readonly setting: (name: string) => Value | undefined;
}

export interface ProviderContext extends Host {
  /** Empty during a rollback. */
  readonly catalog: Catalog;
  readonly resources: RunResources;
  readonly log: Log;
  /** Counts the changes and refreshes tried so far by other providers than `own`; a cache is good while it stands. */
  foreignChanges(own: Provider): number;
  /** The same for all providers. The change that is being made is among them. */
  allChanges(): number;
  /** Calls `read` only once for each `key` while turns of `own` follow one another and change nothing. */
  whileUnchanged<Reading>(own: Provider, key: string, read: () => Reading): Reading;
  /** Only for reading: under noop, what earlier resources would have made is not there. */
  isNoop(resource: Resource): boolean;
  /** Skips all resources after the current one. The run still counts as complete. */
  endRun(): void;
  /** Undefined until all resources have been validated and connected, and during a rollback. */
  graph(): RelationshipGraph | undefined;
  /** As `ProviderRegistry.isNative`. */
  isNative(type: string, provider: string | null): Promise<boolean>;
  /** The provider of another type, as `resources` needs for purging. */
  providerOf(type: string): Promise<Provider>;
  /** Validates a resource that is no part of the run. */
  standalone(resource: Generated): Promise<Standalone>;
  /** Carries out the plan of such a resource, and journals it as a part of the current resource's turn. */
  applyAside(resource: Standalone, plan: Plan): Promise<void>;
}

export interface Standalone {
  readonly provider: Provider;
  readonly spec: unknown;
}

export type ProviderFactory = (context: ProviderContext) => Provider;

/** Chooses schemas and providers for one run. */
export interface ProviderRegistry {
  /** Throws, naming all of them, if the catalog needs types, providers or Ruby API that this machine lacks. */
  check(): Promise<void>;
  /** Undefined for a type that nothing here knows. Asked once for each type. */
  schemaOf(type: string): Awaitable<ResourceSchema | undefined>;
  /** The same object for all resources that it serves. Without `resource`, the type's usual one. */
  providerOf(type: string, resource?: Resource): Awaitable<Provider>;
  /** False if Ruby applies it. Null stands for the default provider. */
  isNative(type: string, provider: string | null): Promise<boolean>;
  /** Ends the Ruby process, if one was needed. */
  close(): Awaitable<void>;
}
