/** PuppetDB keeps less of a catalog than the agent got. This puts back what it cannot tell, so that only real changes show. */
import { referenceTo, type Catalog, type CatalogResource } from '@bunraku/catalog';
import {
  Deferred,
  flatten,
  Hash,
  isArray,
  RichValue,
  rubyString,
  Sensitive,
  stringify,
  type Value,
} from '@bunraku/values';

/** It has text for each value and key that JSON lacks, which for a secret or a Deferred says nothing. */
function restoredValue(stored: Value, compiled: Value | undefined): Value {
  if (isArray(stored) && compiled !== undefined && isArray(compiled)) {
    return stored.map((item, place) => restoredValue(item, compiled[place]));
  }
  if (stored instanceof Hash && compiled instanceof Hash) {
    const keys = new Map(Array.from(compiled.keys(), (key) => [rubyString(key), key]));
    return new Hash(
      Array.from(stored, ([text, item]) => {
        const key = keys.get(text as string) ?? text;
        return [key, restoredValue(item, compiled.get(key))];
      }),
    );
  }
  if (typeof stored !== 'string' || !(compiled instanceof RichValue)) return stored;
  const isAlike = compiled instanceof Sensitive || compiled instanceof Deferred || stringify(compiled) === stored;
  return isAlike ? compiled : stored;
}

const textsOf = (resource: CatalogResource, name: string, besides: readonly string[]): string =>
  JSON.stringify(
    flatten(resource.parameters.get(name) ?? [])
      .map(rubyString)
      .filter((text) => !besides.includes(text))
      .sort(),
  );

type Restore = (stored: CatalogResource, compiled: CatalogResource) => CatalogResource;

/** Its terminus sorts `tag` and `audit`, and lists the namevar among the aliases. */
const restoreLists: Restore = (stored, compiled) => {
  const parameters = new Map(stored.parameters);
  const namevars = [...parameters].filter(([name]) => name !== 'alias').map(([, value]) => rubyString(value));
  for (const [name, besides] of Object.entries({ tag: [], audit: [], alias: namevars })) {
    if (textsOf(stored, name, besides) !== textsOf(compiled, name, besides)) continue;
    if (compiled.parameters.has(name)) parameters.set(name, compiled.parameters.get(name)!);
    else parameters.delete(name);
  }
  return { ...stored, parameters };
};

const restoreValues: Restore = (stored, compiled) => {
  const dropped = compiled.sensitiveParameters.filter((name) => !stored.parameters.has(name));
  const parameters = new Map([
    ...Array.from(
      stored.parameters,
      ([name, value]) => [name, restoredValue(value, compiled.parameters.get(name))] as const,
    ),
    ...[...compiled.parameters].filter(([name]) => dropped.includes(name)),
  ]);
  return {
    ...stored,
    kind: compiled.kind,
    parameters,
    sensitiveParameters: [...stored.sensitiveParameters, ...dropped],
  };
};

function restoreEach(stored: Catalog, compiled: Catalog, restore: Restore): Catalog {
  const counterparts = new Map(compiled.resources.map((resource) => [referenceTo(resource), resource]));
  const resources = stored.resources.map((resource) => {
    const counterpart = counterparts.get(referenceTo(resource));
    return counterpart ? restore(resource, counterpart) : resource;
  });
  return { ...stored, resources };
}

/** For a catalog as the agent got it, in which only what was collected has been through PuppetDB. */
export const withCollectedRestored = (sent: Catalog, compiled: Catalog): Catalog =>
  restoreEach(sent, compiled, restoreLists);

/** It does not say which of a node's exports the node also applies, either. */
export function restoredFromPuppetDb(stored: Catalog, compiled: Catalog, exports: readonly CatalogResource[]): Catalog {
  const { resources } = restoreEach(restoreEach(stored, compiled, restoreLists), compiled, restoreValues);
  const [present, exported] = [resources, exports].map((each) => new Set(each.map(referenceTo)));
  const applied = compiled.resources.filter(
    (resource) => (resource.exported || exported!.has(referenceTo(resource))) && !present!.has(referenceTo(resource)),
  );
  const added = new Set(applied.map(referenceTo));
  const edges = compiled.edges.filter(({ source, target }) => added.has(source) || added.has(target));
  return { ...stored, resources: [...resources, ...applied], edges: [...stored.edges, ...edges] };
}
