import { nativeSchema, referenceTo, type CatalogEdge, type CatalogResource } from '@bunraku/catalog';
import { flatten } from '@bunraku/values';
import type { Relationship } from '../database/schema.ts';

/** Between places in a list of resources. */
export type Edge = readonly [source: number, target: number, relationship: Relationship];

export type Linked = Pick<CatalogResource, 'type' | 'title' | 'parameters'>;

const METAPARAMETERS = [
  ['before', 'before'],
  ['notify', 'notifies'],
  ['require', 'required-by'],
  ['subscribe', 'subscription-of'],
] as const;

export const RELATIONSHIPS: readonly Relationship[] = ['contains', ...METAPARAMETERS.map(([, name]) => name)];

/** Or else it is the target's declaration that made the edge. */
export const isDeclaredBySource = (relationship: Relationship): boolean =>
  relationship === 'before' || relationship === 'notifies';

/** Three numbers for each: its source, its target, and its place in `RELATIONSHIPS`. */
export function packEdges(edges: readonly Edge[]): Uint32Array {
  const packed = new Uint32Array(3 * edges.length);
  edges.forEach((edge, index) => {
    packed[3 * index] = edge[0];
    packed[3 * index + 1] = edge[1];
    packed[3 * index + 2] = RELATIONSHIPS.indexOf(edge[2]);
  });
  return packed;
}

function plainName(type: string, name: string): string {
  if (type === 'Class') return name.toLowerCase();
  return type === 'File' ? name.replace(/(?<=[^/])\/+$/, '') : name;
}

function namesOf(resources: readonly Linked[], type: string): Map<string, number> {
  const parameters = ['alias', 'name', ...(nativeSchema(type.toLowerCase())?.namevars ?? [])];
  const names = new Map<string, number>();
  resources.forEach((resource, place) => {
    if (resource.type !== type) return;
    for (const name of flatten([resource.title, ...parameters.map((key) => resource.parameters.get(key) ?? null)])) {
      if (typeof name === 'string') names.set(plainName(type, name), place);
    }
  });
  return names;
}

/** Finds a resource's place by a reference to its title or, failing that, to an alias or its namevar. */
export function placeFinder(resources: readonly Linked[]): (reference: string) => number | undefined {
  const places = new Map(resources.map((resource, place) => [referenceTo(resource), place]));
  const otherNames = new Map<string, Map<string, number>>();
  return (reference) => {
    const place = places.get(reference);
    if (place !== undefined) return place;
    const type = reference.slice(0, reference.indexOf('['));
    if (!otherNames.has(type)) otherNames.set(type, namesOf(resources, type));
    return otherNames.get(type)!.get(plainName(type, reference.slice(type.length + 1, -1)));
  };
}

/** Containment, and what the metaparameters say. As in PuppetDB, automatic relationships are not among them. */
export function edgesOf(resources: readonly Linked[], containment: readonly CatalogEdge[]): Edge[] {
  const placeOf = placeFinder(resources);
  const edges: Edge[] = [];
  for (const edge of containment) {
    const [source, target] = [placeOf(edge.source), placeOf(edge.target)];
    if (source !== undefined && target !== undefined) edges.push([source, target, 'contains']);
  }
  resources.forEach(({ parameters }, own) => {
    for (const [name, relationship] of METAPARAMETERS) {
      const references = parameters.get(name);
      if (references === undefined) continue;
      for (const reference of flatten(references)) {
        const other = typeof reference === 'string' ? placeOf(reference) : undefined;
        if (other === undefined) continue;
        edges.push(isDeclaredBySource(relationship) ? [own, other, relationship] : [other, own, relationship]);
      }
    }
  });
  return edges;
}
