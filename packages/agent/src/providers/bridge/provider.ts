import type { AutomaticRelation } from '@bunraku/catalog';
import { Hash, type Value } from '@bunraku/values';
import type { Change, Generated, Instance, Plan, Provider, Resource } from '../provider.ts';
import { attributesIn, type BridgeSession } from './session.ts';

interface BridgedResource {
  readonly resource: Resource;
  /** What Ruby says that the resource can do. Empty when there is no library to ask. */
  readonly traits: Hash;
  providerName: Value | undefined;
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

/** Serves one Ruby type. Without a library each resource fails at its turn, and the rest of the run goes on. */
export function bridgeProvider(type: string, session: BridgeSession, need?: string): Provider<BridgedResource> {
  const isAvailable = session.unavailable === undefined;
  const ask = (operation: string, { resource }: BridgedResource, ...args: Value[]): Promise<Value> =>
    session.perform(operation, type, resource.title, ...args);
  const tell = async (...call: Parameters<typeof ask>): Promise<void> => {
    await ask(...call);
  };
  const mirrored = new Set<string>();
  /** Resources are added between the phases of a run, so the mirror is brought up to date once in each. */
  const inPhase = (phase: string, spec: BridgedResource): Promise<Value> => {
    if (!mirrored.has(phase)) session.mirrorTheRest();
    mirrored.add(phase);
    return ask(phase, spec);
  };

  async function plan(spec: BridgedResource): Promise<Plan> {
    if (!isAvailable) throw session.missingLibrary(need);
    const planned = (await inPhase('plan', spec)) as Hash;
    spec.providerName = planned.get('provider');
    const changes = (planned.get('changes') as Hash[]).map((change): Change => {
      const property = change.get('property') as string;
      return {
        property,
        before: change.get('before') ?? null,
        after: change.get('after') ?? null,
        message: optionalText(change.get('message')),
        event: optionalText(change.get('event')),
        sensitive: change.get('sensitive') === true,
        cancelsRefresh: change.get('cancelsRefresh') === true,
        apply: () => tell('sync', spec, property),
      };
    });
    return {
      changes,
      undo: () => [{ kind: 'irreversible', reason: 'a Ruby provider made the change, and it keeps no undo record' }],
      flush: () => tell('flush', spec),
    };
  }

  return {
    validate: (resource) => {
      const traits = isAvailable ? session.declare(resource) : Hash.EMPTY;
      return { resource, traits, providerName: traits.get('provider') };
    },
    plan,
    naming: { provider: (spec) => optionalText(spec.providerName) },
    readiness: {
      unsuitable: async (spec) => (isAvailable ? optionalText(await ask('unsuitable', spec)) : undefined),
      prefetch: async ([first]) => {
        if (isAvailable && first) await inPhase('prefetch', first);
      },
    },
    refresh: {
      run: (spec) => tell('refresh', spec),
      undo: () => ({ kind: 'irreversible', reason: 'a Ruby type has been refreshed' }),
      appliesTo: ({ traits }) => traits.get('refreshable') === true,
      onOwnChange: ({ traits }) => traits.get('refreshesItself') === true,
    },
    generation: {
      depthFirst: ({ traits }) => traits.get('depthFirst') === true,
      generate: async (spec) => (spec.traits.get('generates') ? generatedIn(await inPhase('generate', spec)) : []),
      // A type with both hooks hands back in the second what it made in the first, as concat does.
      standsForGenerated: ({ traits }) => traits.get('expands') === true,
    },
    expansion: {
      appliesTo: ({ traits }) => traits.get('expands') === true,
      expand: async (spec) => generatedIn(await inPhase('expand', spec)),
    },
    ordering: {
      relations: async (spec) => {
        const found = isAvailable
          ? ((await inPhase('relations', spec)) as [AutomaticRelation['kind'], string, string][])
          : [];
        return found.map(([kind, otherType, name]) => ({ kind, type: otherType, name }));
      },
    },
    survey: {
      read: async (spec) => attributesIn(await ask('read', spec)),
      instances: () => instancesIn(session.call('instances', type)),
      unmanaged: () => instancesIn(session.call('unmanaged', type)),
    },
  };
}
