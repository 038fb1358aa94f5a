// Questions about types and resources that are asked outside a run.
import type { Catalog, CatalogResource, ResourceSchema } from '@bunraku/catalog';
import { problem, type Log } from '@bunraku/values';
import { declare, Inventory } from '../transaction/inventory.ts';
import type { Attributes, Host } from './provider.ts';

export interface Sighting {
  readonly title: string;
  readonly parameters: Attributes;
}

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
export const catalogFor = (type: string, resource: Sighting): Catalog => catalogOf([declare({ type, ...resource })]);

async function withInventory<T>(host: Host, log: Log, ask: (inventory: Inventory) => Promise<T>): Promise<T> {
  const inventory = new Inventory(catalogOf([]), { host, log });
  try {
    return await ask(inventory);
  } finally {
    await inventory.close();
  }
}

/** Undefined for a type that is neither native nor in one of the host's libraries. */
export const findSchema = (type: string, host: Host, log: Log): Promise<ResourceSchema | undefined> =>
  withInventory(host, log, async ({ registry }) => registry.schemaOf(type));

export const listResources = (type: string, host: Host, log: Log): Promise<readonly Sighting[]> =>
  withInventory(host, log, async (inventory) => {
    const provider = await inventory.usualProviderOf(type);
    if (provider.instances) return provider.instances();
    throw problem('unlistable-type', `Resources of type ${type} cannot be listed`, { hint: 'Give a title.' });
  });

/** `resource.parameters` are those needed to find it, such as a `target`. */
export const readResource = (type: string, resource: Sighting, host: Host, log: Log): Promise<Sighting> =>
  withInventory(host, log, async (inventory) => {
    const { provider, spec } = await inventory.standalone(declare({ type, ...resource }));
    const unsuitable = await provider.unsuitable?.(spec);
    if (unsuitable) throw problem('unsuitable-provider', unsuitable);
    return { title: resource.title, parameters: (await provider.read?.(spec)) ?? new Map() };
  });
