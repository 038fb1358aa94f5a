import type { CatalogResource } from '@bunraku/catalog';
import type { Generated } from '../providers/provider.ts';

export const capitalize = (name: string): string =>
  name.replaceAll(/(?<=^|::)[a-z]/g, (letter) => letter.toUpperCase());

/** A declaration that no manifest made. */
export function declare(
  { type, title, parameters, sensitive = [] }: Generated,
  tags: readonly string[] = [type],
): CatalogResource {
  const kind = 'compilable_type';
  return { type: capitalize(type), title, tags, exported: false, kind, parameters, sensitiveParameters: sensitive };
}
