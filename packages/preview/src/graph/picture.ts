/** What to draw of a catalog's graph: which boxes, and which arrows between them. */
import { referenceTo, type CatalogResource } from '@bunraku/catalog';
import type { RelationshipGraph } from '@bunraku/catalog/graph';

export interface Box {
  readonly lines: string[];
  /** The frame that it is drawn in: its module, or its class. */
  readonly frame: string | undefined;
  readonly isContainer: boolean;
}

export interface Arrow<End = Box> {
  readonly from: End;
  readonly to: End;
  readonly kind: 'before' | 'notifies' | 'contains';
  readonly inCycle: boolean;
}

export interface Picture {
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

const isClassLike = ({ type }: CatalogResource): boolean => type === 'Class' || type === 'Node' || type === 'Stage';
const isMain = (resource: CatalogResource): boolean => isClassLike(resource) && resource.title === 'main';
const resourceCount = (count: number): string => `${count} resource${count === 1 ? '' : 's'}`;
const nameOf = (owner: CatalogResource): string =>
  owner.type === 'Class' ? owner.title.toLowerCase() : referenceTo(owner);

/** The part of a graph that is asked for: `focus`, what it holds, and their relationships. */
class Selection {
  readonly leaves: readonly CatalogResource[];
  readonly relationships: readonly Arrow<CatalogResource>[];
  readonly containments: readonly Arrow<CatalogResource>[];
  private readonly parents: ReadonlyMap<CatalogResource, CatalogResource>;

  constructor({ steps, relationships, containments, cycles }: RelationshipGraph, focus: CatalogResource | undefined) {
    this.parents = new Map(containments.map(({ container, content }) => [content, container]));
    const chosen = new Set(focus ? [focus] : steps.map(({ resource }) => resource));
    for (const holder of focus ? chosen : []) {
      for (const { container, content } of containments) if (container === holder) chosen.add(content);
    }
    const cyclic = new Set(cycles.flat().map(({ relationship }) => relationship));
    this.leaves = steps.flatMap(({ role, resource }) => (role === 'resource' && chosen.has(resource) ? resource : []));
    this.relationships = relationships
      .filter(({ source, target }) => chosen.has(source) || chosen.has(target))
      .map((each) => {
        const kind = each.notifies ? 'notifies' : 'before';
        return { from: each.source, to: each.target, kind, inCycle: cyclic.has(each) };
      });
    this.containments = containments
      .filter(({ container }) => chosen.has(container) && !isMain(container))
      .map(({ container, content }) => ({ from: container, to: content, kind: 'contains', inCycle: false }));
  }

  /** The nearest holder of `resource` that passes `test`, if any. */
  holderOf(resource: CatalogResource, test: (holder: CatalogResource) => boolean): CatalogResource | undefined {
    let holder = this.parents.get(resource);
    while (holder && !test(holder)) holder = this.parents.get(holder);
    return holder;
  }

  classOf(resource: CatalogResource): CatalogResource {
    return (isClassLike(resource) ? resource : this.holderOf(resource, isClassLike)) ?? resource;
  }
}

/** One arrow for each pair of boxes; a refresh wins over plain order. */
function joinBoxes(arrows: readonly Arrow<CatalogResource>[], boxOf: (resource: CatalogResource) => Box): Arrow[] {
  const joined = new Map<Box, Map<Box, Arrow>>();
  for (const arrow of arrows) {
    const [from, to] = [boxOf(arrow.from), boxOf(arrow.to)];
    if (from === to && !arrow.inCycle) continue;
    if (!joined.has(from)) joined.set(from, new Map());
    const earlier = joined.get(from)!.get(to);
    const kind = arrow.kind === 'notifies' ? arrow.kind : (earlier?.kind ?? arrow.kind);
    joined.get(from)!.set(to, { from, to, kind, inCycle: arrow.inCycle || (earlier?.inCycle ?? false) });
  }
  return [...joined.values()].flatMap((targets) => [...targets.values()]);
}

/** A box for each class that has a resource or a relationship, framed by module. */
function byClass(selection: Selection): Picture {
  const sizes = new Map<CatalogResource, number>();
  for (const owner of selection.leaves.map((leaf) => selection.classOf(leaf))) {
    sizes.set(owner, (sizes.get(owner) ?? 0) + 1);
  }
  const boxes = new Map<CatalogResource, Box>();
  const boxOf = (resource: CatalogResource): Box => {
    const owner = selection.classOf(resource);
    const lines = [nameOf(owner), ...(sizes.has(owner) ? [resourceCount(sizes.get(owner)!)] : [])];
    const frame = owner.type === 'Class' ? nameOf(owner).split('::')[0] : undefined;
    if (!boxes.has(owner)) boxes.set(owner, { lines, frame, isContainer: !sizes.has(owner) });
    return boxes.get(owner)!;
  };
  for (const owner of sizes.keys()) boxOf(owner);
  const containments = selection.containments.filter(({ to }) => isClassLike(to));
  const arrows = joinBoxes([...selection.relationships, ...containments], boxOf);
  return { boxes: [...boxes.values()], arrows };
}

/** Framed by class. The resources of a class that have the same arrows share a box. */
function byResource(selection: Selection): Picture {
  const related = new Set(selection.relationships.flatMap(({ from, to }) => [from, to]));
  const drawn = [...new Set([...selection.leaves, ...related])];
  const containments = drawn.flatMap((to): Arrow<CatalogResource>[] => {
    const from = selection.holderOf(to, (holder) => related.has(holder) && !isMain(holder));
    return from ? [{ from, to, kind: 'contains', inCycle: false }] : [];
  });
  const arrows = [...selection.relationships, ...containments];
  const neighbours = new Map(drawn.map((resource) => [resource, [] as string[]]));
  for (const { from, to, kind } of arrows) {
    neighbours.get(from)!.push(`${kind} ${referenceTo(to)}`);
    neighbours.get(to)!.push(`${referenceTo(from)} ${kind}`);
  }
  const boxes = new Map<string, Box>();
  const homes = new Map<CatalogResource, Box>();
  for (const resource of drawn) {
    const frame = nameOf(selection.classOf(resource));
    const isContainer = isClassLike(resource) || resource.kind === 'defined_type';
    const key = JSON.stringify([frame, isContainer, neighbours.get(resource)!.sort()]);
    if (!boxes.has(key)) boxes.set(key, { lines: [], frame, isContainer });
    boxes.get(key)!.lines.push(referenceTo(resource));
    homes.set(resource, boxes.get(key)!);
  }
  return { boxes: [...boxes.values()], arrows: joinBoxes(arrows, (resource) => homes.get(resource)!) };
}

export function pictureOf(graph: RelationshipGraph, by: 'class' | 'resource', focus?: CatalogResource): Picture {
  return (by === 'class' ? byClass : byResource)(new Selection(graph, focus));
}
