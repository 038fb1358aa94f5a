import { referenceTo, type CatalogResource } from '@bunraku/catalog';
import type { RelationshipGraph, ResourceIndex } from '@bunraku/catalog/graph';
import type { Refresh } from './changes.ts';
import { assemblersOf } from './fragments.ts';
import { isOn } from './switches.ts';

function answersRefresh(resource: CatalogResource, index: ResourceIndex): boolean {
  if (['Service', 'Exec', 'Mount', 'Anchor'].includes(resource.type)) return true;
  if (resource.type === 'Package') return isOn(resource, 'reinstall_on_refresh');
  // Of a Ruby type, only its module knows.
  return isOn(resource, 'refreshonly') || !index.schemaOf(resource.type.toLowerCase());
}

/** The resources that act when `resource` changes: itself, or the file that it is a fragment of. */
function actorsFor(resource: CatalogResource, index: ResourceIndex): readonly CatalogResource[] {
  return assemblersOf(resource, index) ?? (isOn(resource, 'refreshonly') || isOn(resource, 'noop') ? [] : [resource]);
}

/** Follows the events of `changed` through the graph, in the order of a run. */
export function predictRefreshes({ order, index }: RelationshipGraph, changed: readonly CatalogResource[]): Refresh[] {
  const actors = new Set(changed.flatMap((resource) => actorsFor(resource, index)));
  const causes = new Map<number, CatalogResource>();
  const refreshes: Refresh[] = [];
  for (const { id, resource, role, outgoing } of order) {
    let cause = causes.get(id);
    if (role === 'resource') {
      const isRefreshed = cause && answersRefresh(resource, index);
      if (cause && isRefreshed && resource.type !== 'Anchor') {
        refreshes.push({ subject: 'refresh', resource: referenceTo(resource), cause: referenceTo(cause) });
      }
      if (actors.has(resource)) cause = resource;
      else if (!isRefreshed) cause = undefined;
      else if (resource.type !== 'Anchor') cause = resource;
    }
    if (!cause) continue;
    for (const { to, notifies } of outgoing) if (notifies && !causes.has(to.id)) causes.set(to.id, cause);
  }
  return refreshes;
}
