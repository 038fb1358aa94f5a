import type { Catalog } from '@bunraku/catalog';
import { isArray, type Value } from '@bunraku/values';

const PARAMETERS = [
  'source',
  'recurse',
  'recurselimit',
  'max_files',
  'ignore',
  'links',
  'checksum',
  'source_permissions',
  'sourceselect',
] as const;

/** A `file` that has a source, with the parameters that bear on what a file server says of it, each as a list of texts. */
export type SourcedFile = { readonly title: string } & {
  readonly [Name in (typeof PARAMETERS)[number]]?: readonly string[];
};

const itemsOf = (value: Value): Value[] => (isArray(value) ? value.flatMap(itemsOf) : [value]);

/** For a static catalog. Those with a value that is Deferred or Sensitive are left to the agent. */
export function sourcedFiles({ resources }: Catalog): SourcedFile[] {
  return resources.flatMap(({ type, title, parameters, sensitiveParameters }) => {
    if (type !== 'File' || !parameters.has('source') || parameters.get('ensure') === 'absent') return [];
    const given = PARAMETERS.filter((name) => parameters.has(name));
    const lists = given.map((name) => [name, itemsOf(parameters.get(name)!)] as const);
    const isPlain = lists.every(([, items]) => items.every((item) => typeof item !== 'object'));
    if (!isPlain || sensitiveParameters.includes('source')) return [];
    return { title, ...Object.fromEntries(lists.map(([name, items]) => [name, items.map(String)])) };
  });
}
