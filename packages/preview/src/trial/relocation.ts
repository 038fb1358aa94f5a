import type { CatalogEdge, CatalogResource } from '@bunraku/catalog';
import type { CompileResult } from '@bunraku/compiler';
import { mapTexts, mayMention } from '@bunraku/site';

/** A temporary folder, and the real one that it stands in for. */
export interface Relocation {
  readonly copy: string;
  readonly original: string;
}

/** As if the originals had been used. Places in the code stay, since the copy's files are the ones that they are in. */
export function withOriginalPaths<Data>(data: Data, relocations: readonly Relocation[]): Data {
  return mapTexts(data, (text, field) =>
    field === 'file'
      ? text
      : relocations.reduce((each, { copy, original }) => each.replaceAll(copy, () => original), text),
  );
}

type Compiled = Pick<CompileResult, 'catalog' | 'exports'>;

/** The same for a compile's result, of which only the few parts that name a copy are made anew. */
export function compiledWithOriginalPaths(
  { catalog, exports }: Compiled,
  relocations: readonly Relocation[],
): Compiled {
  const resource = (each: CatalogResource): CatalogResource =>
    relocations.some(({ copy }) => mayMention(each, copy)) ? withOriginalPaths({ ...each }, relocations) : each;
  const edge = (each: CatalogEdge): CatalogEdge =>
    relocations.some(({ copy }) => each.source.includes(copy) || each.target.includes(copy))
      ? withOriginalPaths(each, relocations)
      : each;
  return {
    catalog: { ...catalog, resources: catalog.resources.map(resource), edges: catalog.edges.map(edge) },
    exports: exports.map(resource),
  };
}

/** Undefined for a path that is not in the original. */
export function pathInCopy(file: string, { copy, original }: Relocation): string | undefined {
  return `${file}/`.startsWith(`${original}/`) ? copy + file.slice(original.length) : undefined;
}
