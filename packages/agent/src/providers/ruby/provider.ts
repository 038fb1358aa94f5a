// A Ruby type as a provider. Each step is one operation of `ruby/agent/session.rb`.
import type { AutomaticRelation } from '@bunraku/catalog';
import type { Hash, Value } from '@bunraku/values';
import type { Generation } from '../capabilities.ts';
import { IN_SYNC } from '../provider.ts';
import type { Change, Generated, Instance, Plan, Provider, Resource } from '../provider.ts';
import { attributesIn } from './catalog-view.ts';
import type { RubySession } from './session.ts';
import { undoIn } from './undo-record.ts';

interface RubyResource {
  readonly resource: Resource;
  /** What Ruby says that the resource can do. */
  readonly traits: Hash;
  providerName: string | undefined;
}

const optionalText = (value: Value | undefined): string | undefined => (typeof value === 'string' ? value : undefined);

const generatedIn = (described: Value): Generated[] =>
  (described as Hash[]).map((resource) => ({
    type: resource.get('type') as string,
    title: resource.get('title') as string,
    parameters: attributesIn(resource.get('parameters')),
    sensitive: resource.get('sensitive') as string[],
    purging: resource.get('purging') === true,
  }));

const instancesIn = (described: Value): Instance[] =>
  (described as [string, Hash][]).map(([title, state]) => ({ title, parameters: attributesIn(state) }));

const relationsIn = (described: Value): AutomaticRelation[] =>
  (described as [AutomaticRelation['kind'], string, string][]).map(([kind, type, name]) => ({
    kind,
    type: type.toLowerCase(),
    name,
  }));

export async function rubyProvider(type: string, session: RubySession): Promise<Provider<RubyResource>> {
  const ask = (operation: string, { resource }: RubyResource, ...args: Value[]): Promise<Value> =>
    session.call(operation, resource.ref, ...args);
  const tell = async (operation: string, spec: RubyResource): Promise<void> => {
    await ask(operation, spec);
  };
  const has = (trait: string) => (spec: RubyResource) => spec.traits.get(trait) === true;

  function changeIn(described: Hash, spec: RubyResource): Change {
    const property = described.get('property') as string;
    const change = {
      property,
      before: described.get('before') ?? null,
      after: described.get('after') ?? null,
      event: optionalText(described.get('event')),
      sensitive: described.get('sensitive') === true,
      cancelsRefresh: described.get('cancelsRefresh') === true,
      failure: optionalText(described.get('failure')),
      // A type may word the change by how it went.
      message: undefined as string | undefined,
      apply: async (): Promise<void> => void (change.message = optionalText(await ask('sync', spec, property))),
    };
    return change;
  }

  async function plan(spec: RubyResource): Promise<Plan> {
    const [providerName, first] = (await ask('plan', spec)) as [string | null, Hash | null];
    spec.providerName = providerName ?? undefined;
    if (!first) return IN_SYNC;
    return {
      changes: [changeIn(first, spec)],
      async *later() {
        for (let next; (next = await ask('next_change', spec));) yield changeIn(next as Hash, spec);
      },
      undo: async () =>
        ((await ask('undo', spec)) as Value[][]).map((record) => undoIn(record, spec.resource, spec.providerName)),
      flush: () => tell('flush', spec),
    };
  }

  const generation: Generation<RubyResource> = {
    generate: async (spec) => generatedIn(await ask('generate', spec)),
    depthFirst: has('depthFirst'),
    standsForGenerated: has('handsBack'),
    handsDownRelationships: has('handsBack'),
  };

  return {
    validate: async (resource) => {
      const traits = await session.declare(resource);
      return { resource, traits, providerName: optionalText(traits.get('provider')) };
    },
    plan,
    naming: { provider: (spec) => spec.providerName },
    readiness: {
      unsuitable: async (spec) => (has('suitable')(spec) ? undefined : optionalText(await ask('unsuitable', spec))),
      prefetch: async ([first]) => first && tell('prefetch', first),
    },
    refresh: {
      run: (spec) => tell('refresh', spec),
      // One that refreshes itself only puts its own change into effect, and does so again when that is undone.
      undo: (spec) =>
        has('refreshesItself')(spec) ? undefined : { kind: 'irreversible', reason: 'a Ruby type has been refreshed' },
      appliesTo: has('refreshable'),
      onOwnChange: has('refreshesItself'),
    },
    // What a resource generates is needed before the run, so its Deferred values could not wait for its turn.
    generation: (await session.call('generates?', type)) ? generation : undefined,
    expansion: { appliesTo: has('expands'), expand: async (spec) => generatedIn(await ask('expand', spec)) },
    ordering: {
      relations: async (spec) => relationsIn(await ask('relations', spec)),
      beforeResolving: async ({ ref }) => relationsIn(await session.call('early_relations', ref)),
    },
    survey: {
      read: async (spec) => attributesIn(await ask('read', spec)),
      instances: async () => instancesIn(await session.call('instances', type)),
      unmanaged: async () => instancesIn(await session.call('unmanaged', type)),
    },
  };
}
