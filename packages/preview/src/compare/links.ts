import { referenceTo, type CatalogResource } from '@bunraku/catalog';
import type { Relations } from '@bunraku/catalog/graph';
import type { RelationshipChange } from './changes.ts';
import { isSameResource } from './pairs.ts';

type Link = readonly [source: CatalogResource, relation: RelationshipChange['relation'], target: CatalogResource];

/** Containment and automatic edges come and go with their resources, so they count only between those that stay. */
function linksOf(graph: Relations, comesOrGoes: ReadonlySet<CatalogResource>): Link[] {
  const links: Link[] = [];
  for (const { source, target, notifies, origin } of graph.relationships) {
    const isImplied = origin !== 'declared' && (comesOrGoes.has(source) || comesOrGoes.has(target));
    if (!isImplied) links.push([source, notifies ? 'notifies' : 'before', target]);
  }
  for (const { container, content } of graph.containments) {
    if (!comesOrGoes.has(content)) links.push([container, 'contains', content]);
  }
  return links;
}

const isSameLink = (a: Link, b: Link): boolean =>
  a[1] === b[1] && isSameResource(a[0], b[0]) && isSameResource(a[2], b[2]);

const byText = (links: readonly Link[]): Map<string, Link> =>
  new Map(links.map((link) => [`${referenceTo(link[0])}\0${link[1]}\0${referenceTo(link[2])}`, link]));

function missingFrom(
  others: ReadonlyMap<string, Link>,
  links: ReadonlyMap<string, Link>,
  action: RelationshipChange['action'],
): RelationshipChange[] {
  return [...links]
    .filter(([key]) => !others.has(key))
    .map(([, [source, relation, target]]) => ({
      subject: 'relationship',
      action,
      source: referenceTo(source),
      relation,
      target: referenceTo(target),
    }));
}

export function compareLinks(
  from: Relations,
  to: Relations,
  comesOrGoes: ReadonlySet<CatalogResource>,
): RelationshipChange[] {
  const [before, after] = [linksOf(from, comesOrGoes), linksOf(to, comesOrGoes)];
  if (before.length === after.length && before.every((link, at) => isSameLink(link, after[at]!))) return [];
  const [older, newer] = [byText(before), byText(after)];
  return [...missingFrom(newer, older, 'removed'), ...missingFrom(older, newer, 'added')];
}
