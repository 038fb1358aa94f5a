// What a provider may do besides validating and planning. Each capability is one named field of the provider.
import type { AutomaticRelation } from '@bunraku/catalog';
import type { Attributes, Awaitable, Generated, Instance, Plan, Resource, Undo } from './provider.ts';

export interface Capabilities<Spec> {
  readonly naming?: Naming<Spec> | undefined;
  readonly readiness?: Readiness<Spec> | undefined;
  /** Without it, the type ignores events. */
  readonly refresh?: Refresh<Spec> | undefined;
  readonly generation?: Generation<Spec> | undefined;
  readonly expansion?: Expansion<Spec> | undefined;
  readonly ordering?: Ordering<Spec> | undefined;
  readonly batching?: Batching<Spec> | undefined;
  readonly survey?: Survey<Spec> | undefined;
  readonly sourcing?: Sourcing<Spec> | undefined;
  readonly recovery?: Recovery<Spec> | undefined;
}

/** What logs and reports call things. */
export interface Naming<Spec> {
  /** The report's `provider_used`. */
  provider(spec: Spec): string | undefined;
  /** What logs call the resource, where that is not its title. */
  title?(spec: Spec): string;
}

/** What must hold before the first `plan`. */
export interface Readiness<Spec> {
  /** Why it cannot work yet, such as a missing command. The resource then waits for all others, and fails if it must. */
  unsuitable?(spec: Spec): Awaitable<string | undefined>;
  /** Called once, with all its resources. If it throws, they all fail. */
  prefetch?(specs: readonly Spec[]): Awaitable<void>;
}

/** Answering events from subscriptions. */
export interface Refresh<Spec> {
  run(spec: Spec): Awaitable<void>;
  /** What to journal before a refresh that does more than reload something. */
  undo?(spec: Spec): Undo | undefined;
  /** False for a resource that ignores events after all. */
  appliesTo?(spec: Spec): boolean;
  /** True if the resource's own changes refresh it. */
  onOwnChange?(spec: Spec): boolean;
}

/** Adding resources before the run, so that they have a place in the graph. */
export interface Generation<Spec> {
  /** Also asked of what was itself generated. They follow their parent in the order given. */
  generate(spec: Spec): Awaitable<readonly Generated[]>;
  /** True if they go before their parent. */
  depthFirst?(spec: Spec): boolean;
  /** True if resources that require or subscribe to the parent mean them too. */
  standsForGenerated?(spec: Spec): boolean;
  /** False if they have only the relationships that they were given. */
  handsDownRelationships?(spec: Spec): boolean;
}

/** Adding resources at the parent's turn, before its `plan`. */
export interface Expansion<Spec> {
  appliesTo(spec: Spec): boolean;
  /** They run right after the parent in the order given, and its dependents wait. */
  expand(spec: Spec): Awaitable<readonly Generated[]>;
}

/** Automatic relationships that the schema cannot know. */
export interface Ordering<Spec> {
  /** Asked after all generation. */
  relations(spec: Spec): Awaitable<readonly AutomaticRelation[]>;
  /** Asked instead of a resource whose Deferred values wait for its turn. */
  beforeResolving?(resource: Resource): Awaitable<readonly AutomaticRelation[]>;
}

/** Sharing work among neighbouring resources. */
export interface Batching<Spec> {
  /**
   * Does the work of several plans in one go; all are journaled first. Each plan's changes are still applied
   * afterwards, so they must do nothing if this succeeded. If it throws, they work one by one.
   */
  applyTogether?(plans: readonly Plan[]): Awaitable<void>;
  /** What the resource will create if nothing is there. It lets the journal sync many records at once. */
  creates?(spec: Spec): Creation | undefined;
  /** Called before each resource is changed, to do ahead of time what is unseen. It must not throw. */
  prepare?(spec: Spec, upcoming: Iterable<Spec>): Awaitable<void>;
}

export interface Creation {
  readonly path: string;
  /** The SHA-256 (hex) of its content, if that is known. */
  readonly becomes?: string | undefined;
}

/** Taking content from beyond the resource's own parameters. */
export interface Sourcing<Spec> {
  /** Text that differs when that content does. It tells when a hold after a rollback ends. */
  digest(spec: Spec): Awaitable<string | undefined>;
}

/** Being taken down by a change to something else, as a service is by a bad file. */
export interface Recovery<Spec> {
  /** Asked before anything that it depends on changes. A rollback ends by applying these parameters. */
  standing(spec: Spec): Awaitable<Attributes | undefined>;
}

/** Telling what is on the machine, for `audit`, purging and the `resource` command. */
export interface Survey<Spec> {
  /** The properties' current values. */
  read(spec: Spec): Awaitable<Attributes>;
  /** Everything of this type. */
  instances?(): Awaitable<readonly Instance[]>;
  /** What purging asks instead, where listing the state costs or the provider knows better what is managed. */
  unmanaged?(): Awaitable<readonly Instance[]>;
}
