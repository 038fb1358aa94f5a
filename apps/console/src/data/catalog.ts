import type { Store } from '@bunraku/store';
import { fieldsOf, itemsOf, numberOf, textOf, type Fields } from '@bunraku/store/light';
import { splitParameters } from './secrets.ts';

export interface StoredResource {
  readonly reference: string;
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly tags: readonly (string | undefined)[];
  readonly parameters: Fields;
  readonly hiddenParameters: readonly string[];
}

function resourceOf(resource: Fields): StoredResource {
  const { shown, hidden } = splitParameters(fieldsOf(resource.parameters), itemsOf(resource.sensitive_parameters));
  return {
    reference: `${textOf(resource.type)}[${textOf(resource.title)}]`,
    file: textOf(resource.file),
    line: numberOf(resource.line),
    tags: itemsOf(resource.tags).map(textOf),
    parameters: shown,
    hiddenParameters: hidden,
  };
}

/** A node's last catalog, with the harmless values only. */
export async function storedCatalog(
  store: Store,
  node: string,
): Promise<{ version: string | undefined; classes: readonly unknown[]; resources: StoredResource[] } | undefined> {
  const json = await store.nodes.catalog(node);
  if (json === undefined) return undefined;
  const { version, classes, resources } = fieldsOf(JSON.parse(json));
  return {
    version: textOf(version),
    classes: itemsOf(classes),
    resources: itemsOf(resources).map(fieldsOf).map(resourceOf),
  };
}
