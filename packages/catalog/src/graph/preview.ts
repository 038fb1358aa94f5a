import { flatten, stringify } from '@bunraku/values';
import type { Catalog, CatalogResource } from '../catalog.ts';
import { containmentsOf, ResourceIndex, withSteps, type Relations, type RelationshipGraph } from './index.ts';
import { findRelationships, type RunRelationships } from './relationships.ts';
import { RELATIONSHIP_METAPARAMETERS } from '../resource-schema.ts';
import { nativeSchema } from '../schemas/index.ts';

/** A catalog does not say which parameter names a resource of a Ruby type, so any of them may answer a reference. */
class LenientIndex extends ResourceIndex {
  private readonly byValue = new Map<string, Map<string, CatalogResource>>();

  override find(type: string, name: string): CatalogResource | undefined {
    return super.find(type, name) ?? (this.schemaOf(type) ? undefined : this.valuesOf(type).get(name));
  }

  private valuesOf(type: string): ReadonlyMap<string, CatalogResource> {
    let values = this.byValue.get(type);
    if (values) return values;
    this.byValue.set(type, (values = new Map()));
    for (const resource of this.ofType(type)) {
      for (const [parameter, value] of resource.parameters) {
        if (typeof value === 'string' && (parameter === 'name' || !values.has(value))) values.set(value, resource);
      }
    }
    return values;
  }
}

/**
 * The relations of a catalog without the help of its modules' Ruby. A reference that only a Ruby type's title patterns
 * could resolve gets a resource of its own, so that the relationship is still shown.
 */
export function previewRelations(catalog: Catalog, run?: RunRelationships): Relations {
  const resources = [...catalog.resources];
  const index = new LenientIndex(nativeSchema, resources);
  for (const { parameters } of catalog.resources) {
    if (!RELATIONSHIP_METAPARAMETERS.some((kind) => parameters.has(kind))) continue;
    for (const reference of RELATIONSHIP_METAPARAMETERS.flatMap((kind) => flatten(parameters.get(kind) ?? []))) {
      if (reference === null || index.findReference(stringify(reference))) continue;
      const [, type, title] = /^([^[]+)\[(.*)\]$/s.exec(stringify(reference)) ?? [];
      if (type === undefined || title === undefined || nativeSchema(type.toLowerCase())) continue;
      const blank = { tags: [], exported: false, parameters: new Map(), sensitiveParameters: [] };
      resources.push({ type, title, kind: 'compilable_type', ...blank });
      index.add(resources.at(-1)!);
    }
  }
  const containments = containmentsOf(catalog, index);
  return { resources, index, containments, relationships: findRelationships(resources, index, run) };
}

export const previewGraph = (catalog: Catalog, run?: RunRelationships): RelationshipGraph =>
  withSteps(previewRelations(catalog, run));
