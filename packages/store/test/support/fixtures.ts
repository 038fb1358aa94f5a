import { gzipSync } from 'node:zlib';
import type { CatalogResource, ExportFilter } from '@bunraku/catalog';
import type { Value } from '@bunraku/values';
import type { Store } from '../../src/index.ts';
import { decodeExport, encodeExport, encodeQuery } from '../../src/light.ts';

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

export const publish = (store: Store, node: string, exports: CatalogResource[], more = {}) =>
  store.nodes.publish({
    node,
    environment: 'production',
    exports: exports.map(encodeExport),
    collected: [],
    catalog: gzipSync(`{"name":"${node}"}`),
    ...more,
  });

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
  return store.reports.save(node, JSON.stringify(body), body);
}
