import { channel } from 'node:diagnostics_channel';
import { referenceTo, type AutomaticRelation, type Catalog, type CatalogResource } from '@bunraku/catalog';
import { METAPARAMETERS, type ResourceSchema } from '@bunraku/catalog';
import { connect, containmentsOf, ResourceIndex } from '@bunraku/catalog/graph';
import type { RelationshipGraph } from '@bunraku/catalog/graph';
import { messageOf, type LogEntry, type Value } from '@bunraku/values';
import { changesOf } from '../providers/provider.ts';
import type { Generated, Host, Plan, Provider, ProviderRegistry, RunResources } from '../providers/provider.ts';
import { createRegistry } from '../providers/registry.ts';
import { UNDOING } from '../providers/ruby/undo-record.ts';
import { capitalize, declare } from './declare.ts';
import { hasDeferred, resolveParameters, type Resolver } from './deferred.ts';
import { generateAll } from './generation.ts';
import { RunResource, type Surroundings } from './run-resource.ts';

/** A run that changes this much lasts long enough to repay optimizing, which the launcher holds back until told. */
const MANY_ATTEMPTS = 100;

/** The schedules and the bucket that every run has unless its catalog says otherwise. */
function standardResources(): Generated[] {
  const schedule = (title: string, period: string, repeat = 1): Generated => {
    return { type: 'schedule', title, parameters: new Map<string, Value>(Object.entries({ period, repeat })) };
  };
  return [
    schedule('puppet', 'hourly', 2),
    ...['hourly', 'daily', 'weekly', 'monthly', 'never'].map((period) => schedule(period, period)),
    { type: 'filebucket', title: 'puppet', parameters: new Map() },
  ];
}

export interface InventoryOptions {
  readonly host: Host;
  readonly noop?: boolean | undefined;
  readonly resolve?: Resolver | undefined;
  readonly log: (entry: LogEntry, about?: CatalogResource) => void;
}

/** The resources of one run and their providers. */
export class Inventory implements RunResources, Surroundings {
  readonly log: InventoryOptions['log'];
  readonly host: Host;
  readonly noop: boolean;
  generationFailed = false;
  /** A provider has asked that no further resource be applied. */
  endRequested = false;
  /** Journals a change that a provider makes through another, and gives the call that ends it. Unset in a rollback. */
  journalAside: ((resource: RunResource, plan: Plan) => Promise<(failed: boolean) => void>) | undefined;

  readonly registry: ProviderRegistry;
  private readonly schemas = new Map<string, ResourceSchema | undefined>();
  private readonly index = new ResourceIndex((type) => this.schemas.get(type));
  private readonly resources = new Map<CatalogResource, RunResource>();
  private readonly containers = new Map<CatalogResource, CatalogResource>();
  private readonly containerPaths = new Map<CatalogResource, readonly string[]>();
  /** How often each provider in use has tried to change the machine. */
  private readonly attempts = new Map<Provider, number>();
  private allAttempts = 0;
  /** What has been read since the last change, and the last turn of any other provider. */
  private stretch: { readonly provider: Provider; readonly readings: Map<string, unknown> } | undefined;
  private graph: RelationshipGraph | undefined;

  constructor(
    private readonly catalog: Catalog,
    private readonly options: InventoryOptions,
  ) {
    this.log = options.log;
    this.host = options.host;
    this.noop = options.noop ?? false;
    this.registry = createRegistry({
      ...options.host,
      catalog,
      resources: this,
      log: options.log,
      foreignChanges: (own) => this.allAttempts - (this.attempts.get(own) ?? 0),
      allChanges: () => this.allAttempts,
      whileUnchanged: (own, key, read) => this.whileUnchanged(own, key, read),
      isNoop: (resource) => (resource as RunResource).noop ?? options.noop ?? false,
      endRun: () => (this.endRequested = true),
      graph: () => this.graph,
      isNative: (type, provider) => this.registry.isNative(type, provider),
      providerOf: (type) => this.usualProviderOf(type),
      standalone: (resource) => this.standalone(declare(resource)),
      applyAside: (resource, plan) => this.applyAside(resource as RunResource, plan),
    });
  }

  find(type: string, name: string): RunResource | undefined {
    const declaration = this.index.find(type, name);
    return declaration && this.resources.get(declaration);
  }

  ofType(type: string): RunResource[] {
    return this.index.ofType(type).flatMap((declaration) => this.resources.get(declaration) ?? []);
  }

  get size(): number {
    return this.resources.size;
  }

  all(): RunResource[] {
    return [...this.resources.values()];
  }

  /** Undefined for a container. */
  resourceOf(declaration: CatalogResource): RunResource | undefined {
    return this.resources.get(declaration);
  }

  containmentPath(declaration: CatalogResource): readonly string[] {
    const resource = this.resources.get(declaration);
    const title =
      (resource?.validated ? resource.provider.naming?.title?.(resource.spec) : undefined) ?? declaration.title;
    const { type } = declaration;
    const name =
      type === 'Class' ? capitalize(title) : resource?.title === title ? resource.ref : referenceTo({ type, title });
    const container = this.containers.get(declaration);
    if (!container) return [name];
    if (!this.containerPaths.has(container)) {
      // The placeholder ends the recursion in a catalog whose classes contain each other.
      this.containerPaths.set(container, []).set(container, this.containmentPath(container));
    }
    return [...this.containerPaths.get(container)!, name];
  }

  noteTurn({ provider }: RunResource): void {
    if (this.stretch?.provider !== provider) this.stretch = { provider, readings: new Map() };
  }

  noteAttempt(provider: Provider): void {
    this.stretch = undefined;
    this.attempts.set(provider, (this.attempts.get(provider) ?? 0) + 1);
    if (++this.allAttempts === MANY_ATTEMPTS) channel('bunraku:long-work').publish({});
    this.options.host.files.server?.noteChange?.();
  }

  /** Resolves, validates, generates and connects. It changes nothing, and throws if the catalog cannot be applied. */
  async prepare(preprocessDeferred: boolean): Promise<RelationshipGraph> {
    await this.registry.check();
    const declarations = await this.load(preprocessDeferred);
    const containments = containmentsOf(this.catalog, this.index);
    for (const { container, content } of containments) {
      if (!this.containers.has(content)) this.containers.set(content, container);
    }
    const usual = new Map<string, Provider>();
    for (const resource of this.resources.values()) {
      const { type, parameters } = resource;
      const isUsual = !parameters.has('provider') && !parameters.has(UNDOING);
      resource.provider = (isUsual && usual.get(type)) || this.enlist(await this.registry.providerOf(type, resource));
      if (isUsual) usual.set(type, resource.provider);
      if (!resource.unresolved) await resource.validate();
    }
    const { ordered, generations } = await generateAll(this, declarations);
    for (const { parent, child } of generations) {
      const container = this.containers.get(parent);
      if (container) containments.push({ container, content: child });
    }
    const automatic = new Map<CatalogResource, readonly AutomaticRelation[]>();
    for (const resource of this.resources.values()) {
      const { ordering } = resource.provider;
      if (!ordering) continue;
      const relations = resource.validated ? ordering.relations(resource.spec) : ordering.beforeResolving?.(resource);
      if (relations) automatic.set(resource.declaration, await relations);
    }
    return (this.graph = connect(ordered, this.index, containments, { generations, automatic }));
  }

  /** Brings a resource up to date when its turn has come. */
  async settle(resource: RunResource): Promise<void> {
    if (resource.unresolved) {
      this.stretch = undefined;
      const declaration = { ...resource.declaration, parameters: resource.parameters };
      const { parameters, sensitiveParameters } = resolveParameters(declaration, this.options.resolve);
      resource.amend(parameters, sensitiveParameters);
      resource.unresolved = false;
    }
    await resource.validate();
  }

  /** Adds a generated resource beside its parent. False if the run has one of that name already. */
  adopt(parent: RunResource, child: RunResource): boolean {
    if (!this.index.addUnlessKnown(child.declaration)) return false;
    this.resources.set(child.declaration, child);
    const container = this.containers.get(parent.declaration);
    if (container) this.containers.set(child.declaration, container);
    return true;
  }

  async usualProviderOf(type: string): Promise<Provider> {
    return this.enlist(await this.registry.providerOf(type));
  }

  /** A validated resource that is no part of the run. */
  async standalone(declaration: CatalogResource): Promise<RunResource> {
    const type = declaration.type.toLowerCase();
    if (!this.schemas.has(type)) this.schemas.set(type, await this.registry.schemaOf(type));
    const resource = new RunResource(declaration, this.schemas.get(type), this);
    resource.provider = this.enlist(await this.registry.providerOf(type, resource));
    await resource.validate();
    return resource;
  }

  async close(): Promise<void> {
    for (const provider of [...this.attempts.keys(), this.registry]) {
      try {
        await provider.close?.();
      } catch (error) {
        this.log({ level: 'err', message: `A provider could not finish its work: ${messageOf(error)}` });
      }
    }
  }

  private async applyAside(resource: RunResource, plan: Plan): Promise<void> {
    const finish = await this.journalAside?.(resource, plan);
    this.noteAttempt(resource.provider);
    let failed = true;
    try {
      for await (const change of changesOf(plan)) await change.apply?.();
      await plan.flush?.();
      failed = false;
    } finally {
      finish?.(failed);
    }
  }

  private whileUnchanged<Reading>(own: Provider, key: string, read: () => Reading): Reading {
    if (this.stretch?.provider !== own) return read();
    const { readings } = this.stretch;
    if (!readings.has(key)) readings.set(key, read());
    return readings.get(key) as Reading;
  }

  private enlist(provider: Provider): Provider {
    if (!this.attempts.has(provider)) this.attempts.set(provider, 0);
    return provider;
  }

  private async load(preprocessDeferred: boolean): Promise<CatalogResource[]> {
    const declarations: CatalogResource[] = [];
    const admit = (given: CatalogResource): void => {
      if (this.index.isContainer(given)) {
        this.index.add(given);
        declarations.push(given);
        return;
      }
      const schema = this.schemas.get(given.type.toLowerCase());
      const deferred = hasDeferred(given);
      // What names a resource or places it in the run cannot wait for its turn.
      const chosen = (name: string): boolean =>
        preprocessDeferred ||
        METAPARAMETERS.has(name) ||
        name === 'provider' ||
        (schema?.isomorphic === true && schema.namevars.includes(name));
      const declaration = deferred ? resolveParameters(given, this.options.resolve, chosen) : given;
      const resource = new RunResource(declaration, schema, this);
      resource.unresolved = deferred && hasDeferred(declaration);
      if (resource.unresolved) resource.readMetaparameters();
      this.index.add(declaration);
      this.resources.set(declaration, resource);
      declarations.push(declaration);
    };
    const types = new Set(['Schedule', 'Filebucket']);
    for (const { type, kind } of this.catalog.resources) if (kind !== 'defined_type') types.add(type);
    for (const type of types) {
      if (type === 'Class' || type === 'Node') continue;
      this.schemas.set(type.toLowerCase(), await this.registry.schemaOf(type.toLowerCase()));
    }
    for (const declaration of this.catalog.resources) admit(declaration);
    for (const standard of standardResources()) {
      if (!this.find(standard.type, standard.title)) admit(declare(standard, [standard.type, standard.title]));
    }
    return declarations;
  }
}
