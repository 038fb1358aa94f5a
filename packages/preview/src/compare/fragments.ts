import { flatten, stringify } from '@bunraku/values';
import type { CatalogResource } from '@bunraku/catalog';
import type { ResourceIndex } from '@bunraku/catalog/graph';

/** The type that puts each kind of fragment together, and the parameters that name one beside its title. */
const ASSEMBLERS = new Map([
  ['Concat_fragment', { type: 'concat_file', names: ['path', 'tag'] }],
  ['Datacat_fragment', { type: 'datacat_collector', names: ['path', 'collects'] }],
]);

const namesOf = ({ parameters }: CatalogResource, names: readonly string[]): string[] =>
  names.flatMap((name) => flatten(parameters.get(name) ?? [])).map(stringify);

/** For each catalog, the files of each kind under every name by which a fragment can ask for one. */
const filesByName = new WeakMap<ResourceIndex, ReadonlyMap<string, readonly CatalogResource[]>>();

function indexFiles(index: ResourceIndex): Map<string, CatalogResource[]> {
  const files = new Map<string, CatalogResource[]>();
  for (const [fragment, { type, names }] of ASSEMBLERS) {
    for (const file of index.ofType(type)) {
      for (const name of [file.title, ...namesOf(file, names)]) {
        const key = `${fragment} ${name}`;
        if (!files.get(key)?.push(file)) files.set(key, [file]);
      }
    }
  }
  return files;
}

/** The files that a fragment is part of; undefined for any other resource. */
export function assemblersOf(resource: CatalogResource, index: ResourceIndex): CatalogResource[] | undefined {
  if (!ASSEMBLERS.has(resource.type)) return undefined;
  if (!filesByName.has(index)) filesByName.set(index, indexFiles(index));
  const files = filesByName.get(index)!;
  return namesOf(resource, ['target', 'tag']).flatMap((name) => files.get(`${resource.type} ${name}`) ?? []);
}
