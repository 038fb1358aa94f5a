import type { AutomaticRelation } from '@bunraku/catalog';
import { Hash, type Value } from '@bunraku/values';
import type { Change, Generated, Plan, Provider, Resource } from '../provider.ts';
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

/** Serves one Ruby type. Without a library each resource fails at its turn, and the rest of the run goes on. */
export function bridgeProvider(type: string, session: BridgeSession): Provider<BridgedResource> {
  const isAvailable = session.unavailable === undefined;
  const ask = (operation: string, { resource }: BridgedResource, ...args: Value[]): Value =>
    session.call(operation, type, resource.title, ...args);
  const mirrored = new Set<string>();
  /** Resources are added between the phases of a run, so the mirror is brought up to date once in each. */
  const inPhase = (phase: string, spec: BridgedResource): Value => {
    if (!mirrored.has(phase)) session.mirrorTheRest();
    mirrored.add(phase);
    return ask(phase, spec);
  };

  function plan(spec: BridgedResource): Plan {
    const planned = (isAvailable ? inPhase : ask)('plan', spec) as Hash;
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
        apply: () => void ask('sync', spec, property),
      };
    });
    return {
      changes,
      undo: () => [{ kind: 'irreversible', reason: 'a Ruby provider made the change, and it keeps no undo record' }],
      flush: () => void ask('flush', spec),
    };
  }

  return {
    validate: (resource) => {
      const traits = isAvailable ? session.declare(resource) : Hash.EMPTY;
      return { resource, traits, providerName: traits.get('provider') };
    },
    plan,
    nameFor: (spec) => optionalText(spec.providerName),
    unsuitable: (spec) => (isAvailable ? optionalText(ask('unsuitable', spec)) : undefined),
    prefetch: ([first]) => void (isAvailable && first && inPhase('prefetch', first)),
    refresh: (spec) => void ask('refresh', spec),
    refreshUndo: () => ({ kind: 'irreversible', reason: 'a Ruby type has been refreshed' }),
    refreshable: ({ traits }) => traits.get('refreshable') === true,
    refreshesItself: ({ traits }) => traits.get('refreshesItself') === true,
    depthFirst: ({ traits }) => traits.get('depthFirst') === true,
    generate: (spec) => (spec.traits.get('generates') ? generatedIn(inPhase('generate', spec)) : []),
    expands: ({ traits }) => traits.get('expands') === true,
    expand: (spec) => generatedIn(inPhase('expand', spec)),
    relations: (spec) => {
      const found = isAvailable ? (inPhase('relations', spec) as [AutomaticRelation['kind'], string, string][]) : [];
      return found.map(([kind, otherType, name]) => ({ kind, type: otherType, name }));
    },
    read: (spec) => attributesIn(ask('read', spec)),
    instances: () =>
      (session.call('instances', type) as [string, Hash][]).map(([title, state]) => ({
        title,
        parameters: attributesIn(state),
      })),
    close: () => session.close(),
  };
}
