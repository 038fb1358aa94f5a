import { randomUUID } from 'node:crypto';
import type { Catalog, CatalogResource, ExportFilter } from '@bunraku/catalog';
import type { Value } from '@bunraku/values';
import type { Store } from '../../src/index.ts';
import { decodeExport, encodeQuery, packCatalog } from '../../src/light.ts';

export const resource = (
  title: string,
  tags: string[] = [],
  parameters: Record<string, Value> = {},
  type = 'File',
): CatalogResource => ({
  type,
  title,
  tags,
  file: '/code/site.pp',
  line: 3,
  exported: true,
  kind: 'compilable_type',
  parameters: new Map(Object.entries(parameters)),
  sensitiveParameters: [],
});

export const catalogOf = (node: string, resources: CatalogResource[], more = {}): Catalog => ({
  name: node,
  environment: 'production',
  version: 1,
  codeId: null,
  uuid: randomUUID(),
  tags: ['settings'],
  classes: ['settings'],
  resources,
  edges: [],
  ...more,
});

/** A resource that a node applies. */
export const applied = (...args: Parameters<typeof resource>) => ({ ...resource(...args), exported: false });

export function publish(store: Store, node: string, exports: CatalogResource[], more: Record<string, any> = {}) {
  const { collected = [], resources = [], catalog = catalogOf(node, resources), ...rest } = more;
  return store.nodes.publish({ node, catalog: packCatalog({ catalog, exports, collected }), ...rest });
}

/** `values` is JSON. */
export const factsDocument = (node: string, values: string) => `{"name":"${node}","values":${values}}`;

export const saveFacts = (store: Store, node: string, values = '{}', more = {}) =>
  store.nodes.saveFacts({ node, environment: 'production', document: factsDocument(node, values), ...more });

export const is = (attribute: string, value: Value): ExportFilter => ({ operator: '==', attribute, value });
export const isNot = (attribute: string, value: Value): ExportFilter => ({ operator: '!=', attribute, value });
export const and = (left: ExportFilter, right: ExportFilter): ExportFilter => ({ operator: 'and', left, right });

export async function collect(store: Store, filter?: ExportFilter, collector = 'collector') {
  return (await store.exports.collect(encodeQuery({ type: 'File', filter, collector }))).map(decodeExport);
}

export const titles = async (...args: Parameters<typeof collect>) =>
  (await collect(...args)).map((found) => found.resource.title);

export function report(store: Store, node: string, fields = {}) {
  const body = {
    host: node,
    environment: 'production',
    status: 'unchanged' as const,
    noop: false,
    noop_pending: false,
    metrics: {
      resources: { name: 'resources', label: '', values: [['total', '', 12] as const, ['failed', '', 1] as const] },
      time: { name: 'time', label: '', values: [['total', '', 1.5] as const] },
    },
    ...fields,
  };
  return store.reports.save(node, JSON.stringify(body));
}
