// Questions about types and resources that are asked outside a run.
import { builtinSchemas, bundledSchemas } from '@bunraku/catalog';
import type { Catalog, CatalogResource, ResourceSchema } from '@bunraku/catalog';
import { didYouMean, problem, type Log } from '@bunraku/values';
import { declare } from '../transaction/declare.ts';
import { Inventory } from '../transaction/inventory.ts';
import { rubyTypeNames } from '../providers/ruby/libraries.ts';
import { attributesOf } from '../providers/changes.ts';
import { NATIVE_TYPES } from '../providers/native-types.ts';
import type { Host, Instance } from '../providers/provider.ts';

export type { Instance };

const catalogOf = (resources: readonly CatalogResource[]): Catalog => ({
  name: 'resource',
  environment: 'production',
  version: null,
  codeId: null,
  uuid: null,
  tags: [],
  classes: [],
  resources,
  edges: [],
});

/** A catalog that has this one resource. */
export const catalogFor = (type: string, resource: Instance): Catalog => catalogOf([declare({ type, ...resource })]);

async function withInventory<T>(host: Host, log: Log, ask: (inventory: Inventory) => Promise<T>): Promise<T> {
  const inventory = new Inventory(catalogOf([]), { host, log });
  try {
    return await ask(inventory);
  } finally {
    await inventory.close();
  }
}

/** Throws, naming each, if the catalog has types or providers that this machine cannot run. */
export async function checkCatalog(catalog: Catalog, host: Host, log: Log): Promise<void> {
  const inventory = new Inventory(catalog, { host, log });
  await inventory.registry.check().finally(() => inventory.close());
}

/** Throws for a type that is neither native nor in one of the host's libraries. */
export async function findSchema(type: string, host: Host, log: Log): Promise<ResourceSchema> {
  const schema = await withInventory(host, log, async ({ registry }) => registry.schemaOf(type));
  if (schema) return schema;
  throw problem('unknown-type', `Could not find resource type '${type}'`, { hint: didYouMean(type, typeNames(host)) });
}

export const listResources = (type: string, host: Host, log: Log): Promise<readonly Instance[]> =>
  withInventory(host, log, async (inventory) => {
    const provider = await inventory.usualProviderOf(type);
    const instances = await provider.survey?.instances?.();
    if (!instances)
      throw problem('unlistable-type', `Resources of type ${type} cannot be listed`, { hint: 'Give a title.' });
    const usual = attributesOf({ provider: NATIVE_TYPES[type]?.providers?.[0] });
    return instances.map(({ title, parameters }) => ({ title, parameters: new Map([...usual, ...parameters]) }));
  });

/** `resource.parameters` are those needed to find it, such as a `target`. */
export const readResource = (type: string, resource: Instance, host: Host, log: Log): Promise<Instance> =>
  withInventory(host, log, async (inventory) => {
    const { provider, spec } = await inventory.standalone(declare({ type, ...resource }));
    const unsuitable = await provider.readiness?.unsuitable?.(spec);
    if (unsuitable) throw problem('unsuitable-provider', unsuitable);
    const state = (await provider.survey?.read(spec)) ?? [];
    return {
      title: resource.title,
      parameters: new Map([...state, ...attributesOf({ provider: provider.naming?.provider(spec) })]),
    };
  });

/** Native types, and those that modules supply in Ruby. */
export function typeNames(host: Host): string[] {
  return [...new Set([...builtinSchemas.keys(), ...bundledSchemas.keys(), ...rubyTypeNames(host)])].sort();
}
