import { flatten, problem, stringify } from '@bunraku/values';
import { referenceTo, type CatalogResource } from '../catalog.ts';
import { RELATIONSHIP_METAPARAMETERS, type AutomaticRelation, type RelationKind } from '../resource-schema.ts';
import { placeOfResource, type ResourceIndex } from './resource-index.ts';

/** `source` is applied before `target`. */
export interface Relationship {
  readonly source: CatalogResource;
  readonly target: CatalogResource;
  /** A change to `source` refreshes `target`. */
  readonly notifies: boolean;
  /** `generated` joins a resource to the one that made it, and `inherited` copies one of the maker's. */
  readonly origin: 'declared' | 'automatic' | 'generated' | 'inherited';
  readonly kind: RelationKind;
  /** The resource whose parameter or rule says so. */
  readonly owner: CatalogResource;
}

export interface Generation {
  readonly parent: CatalogResource;
  readonly child: CatalogResource;
  readonly childFirst: boolean;
  /** Whether what requires or subscribes to the parent does so to the child too. */
  readonly shared: boolean;
  /** Whether the child takes on any of the parent's relationships. */
  readonly inherits: boolean;
}

/** What only an agent knows. */
export interface RunRelationships {
  /** Parents before their children. */
  readonly generations?: readonly Generation[] | undefined;
  readonly automatic?: ReadonlyMap<CatalogResource, readonly AutomaticRelation[]> | undefined;
}

function relate(
  owner: CatalogResource,
  kind: RelationKind,
  other: CatalogResource,
  origin: Relationship['origin'],
): Relationship {
  const ownerFirst = kind === 'before' || kind === 'notify';
  const notifies = kind === 'notify' || kind === 'subscribe';
  return { source: ownerFirst ? owner : other, target: ownerFirst ? other : owner, notifies, origin, kind, owner };
}

/** At most one relationship for each ordered pair of resources. */
class Relationships {
  /** In the order in which their pairs were first related. */
  readonly all: Relationship[] = [];
  /** Positions in that list, by source and then by target. */
  private readonly outgoing = new Map<CatalogResource, Map<CatalogResource, number>>();
  private readonly incoming = new Map<CatalogResource, number[]>();

  /** A relationship that refreshes replaces one that only orders. */
  add(relationship: Relationship): void {
    const { source, target } = relationship;
    const known = this.outgoing.get(source)?.get(target);
    if (known !== undefined) {
      if (relationship.notifies && !this.all[known]!.notifies) this.all[known] = relationship;
      return;
    }
    const position = this.all.push(relationship) - 1;
    if (!this.outgoing.has(source)) this.outgoing.set(source, new Map());
    this.outgoing.get(source)!.set(target, position);
    if (this.incoming.has(target)) this.incoming.get(target)!.push(position);
    else this.incoming.set(target, [position]);
  }

  /** Gives way to any relationship between the two, in either direction. */
  suggest(relationship: Relationship): void {
    const { source, target } = relationship;
    if (source === target || this.outgoing.get(source)?.has(target) || this.outgoing.get(target)?.has(source)) return;
    this.add(relationship);
  }

  touching(resource: CatalogResource): Relationship[] {
    const positions = new Set([
      ...(this.incoming.get(resource) ?? []),
      ...(this.outgoing.get(resource)?.values() ?? []),
    ]);
    return Array.from(positions, (position) => this.all[position]!);
  }
}

function addDeclared(found: Relationships, resource: CatalogResource, index: ResourceIndex): void {
  for (const kind of RELATIONSHIP_METAPARAMETERS) {
    const references = resource.parameters.get(kind);
    if (references === undefined) continue;
    for (const reference of flatten(references)) {
      if (reference === null) continue;
      const text = stringify(reference);
      const other = index.findReference(text);
      if (!other) {
        const message = `Could not find resource '${text}' in parameter '${kind}' of ${referenceTo(resource)}`;
        throw problem('unknown-resource', message, { at: placeOfResource(resource) });
      }
      found.add(relate(resource, kind, other, 'declared'));
    }
  }
}

function addGenerated(found: Relationships, generations: readonly Generation[]): void {
  const generated = new Set(generations.map(({ child }) => child));
  const heritage = new Map<CatalogResource, Relationship[]>();
  for (const { parent, child, childFirst, shared, inherits } of generations) {
    let inherited = heritage.get(parent);
    if (!inherited) {
      inherited = found.touching(parent).filter(({ source, target, origin, owner }) => {
        if (!shared && source === parent && owner !== parent) return false;
        return origin !== 'generated' && !generated.has(source === parent ? target : source);
      });
      heritage.set(parent, inherited);
    }
    found.suggest(relate(parent, childFirst ? 'require' : 'before', child, 'generated'));
    for (const relationship of inherits ? inherited : []) {
      const moved = relationship.source === parent ? { source: child } : { target: child, notifies: false };
      found.suggest({ ...relationship, ...moved, origin: 'inherited' });
    }
  }
}

function addAutomatic(
  found: Relationships,
  resource: CatalogResource,
  index: ResourceIndex,
  run: RunRelationships,
): void {
  const schema = resource.kind === 'defined_type' ? undefined : index.schemaOf(resource.type.toLowerCase());
  for (const other of schema?.autorequire?.(resource, index) ?? []) {
    if (other) found.suggest(relate(resource, 'require', other, 'automatic'));
  }
  for (const { kind, type, name } of run.automatic?.get(resource) ?? []) {
    const other = index.find(type, name);
    if (other) found.suggest(relate(resource, kind, other, 'automatic'));
  }
}

/** Every relationship but containment. What a manifest declares wins over what a type suggests. */
export function findRelationships(
  resources: readonly CatalogResource[],
  index: ResourceIndex,
  run: RunRelationships = {},
): Relationship[] {
  const found = new Relationships();
  for (const resource of resources) addDeclared(found, resource, index);
  addGenerated(found, run.generations ?? []);
  for (const resource of resources) addAutomatic(found, resource, index, run);
  return found.all;
}
