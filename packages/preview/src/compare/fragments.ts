import { flatten, stringify } from '@bunraku/values';
import type { CatalogResource } from '@bunraku/catalog';
import type { ResourceIndex } from '@bunraku/catalog/graph';

/** The type that puts each kind of fragment together. */
const ASSEMBLERS: Readonly<Record<string, string>> = {
  Concat_fragment: 'concat_file',
  Datacat_fragment: 'datacat_collector',
};

const namesOf = ({ parameters }: CatalogResource, ...names: string[]): string[] =>
  names.flatMap((name) => flatten(parameters.get(name) ?? [])).map(stringify);

/** The files that a fragment is part of; undefined for any other resource. */
export function assemblersOf(resource: CatalogResource, index: ResourceIndex): CatalogResource[] | undefined {
  const assembler = ASSEMBLERS[resource.type];
  if (assembler === undefined) return undefined;
  const wanted = namesOf(resource, 'target', 'tag');
  const ownNames = resource.type === 'Concat_fragment' ? ['path', 'tag'] : ['path', 'collects'];
  return index.ofType(assembler).filter((file) => {
    return [file.title, ...namesOf(file, ...ownNames)].some((name) => wanted.includes(name));
  });
}
