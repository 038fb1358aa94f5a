import { flatten, stringify } from '@bunraku/values';
import { referenceTo, type CatalogResource } from '../catalog.ts';
import type { RelationshipGraph, ResourceIndex } from '../graph/index.ts';
import type { Refresh } from './changes.ts';

/** The type that puts each kind of fragment together. */
const ASSEMBLERS: Readonly<Record<string, string>> = {
  Concat_fragment: 'concat_file',
  Datacat_fragment: 'datacat_collector',
};

const isOn = ({ parameters }: CatalogResource, name: string): boolean =>
  [true, 'true', 'yes'].includes(parameters.get(name) as string);

function answersRefresh(resource: CatalogResource, index: ResourceIndex): boolean {
  if (['Service', 'Exec', 'Mount', 'Anchor'].includes(resource.type)) return true;
  if (resource.type === 'Package') return isOn(resource, 'reinstall_on_refresh');
  // Of a Ruby type, only its module knows.
  return isOn(resource, 'refreshonly') || !index.schemaOf(resource.type.toLowerCase());
}

/** The resources that act when `resource` changes: itself, or the file that it is a fragment of. */
function actorsFor(resource: CatalogResource, index: ResourceIndex): readonly CatalogResource[] {
  const assembler = ASSEMBLERS[resource.type];
  if (assembler === undefined) return isOn(resource, 'refreshonly') || isOn(resource, 'noop') ? [] : [resource];
  const namesOf = ({ parameters }: CatalogResource, ...names: string[]): string[] =>
    names.flatMap((name) => flatten(parameters.get(name) ?? [])).map(stringify);
  const wanted = namesOf(resource, 'target', 'tag');
  const ownNames = resource.type === 'Concat_fragment' ? ['path', 'tag'] : ['path', 'collects'];
  return index.ofType(assembler).filter((file) => {
    return [file.title, ...namesOf(file, ...ownNames)].some((name) => wanted.includes(name));
  });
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
