/** PuppetDB's catalogs and reports, in the forms that the store takes. Their shapes have been checked. */
import { referenceTo } from '@bunraku/catalog';
import { DiagnosticError, fromRichData, Hash, toJson, type Value } from '@bunraku/values';
import type { Edge } from '../catalogs/edges.ts';
import { packTexts, type PackedCatalog } from '../catalogs/pack.ts';
import { linkedOf, wireResource } from '../catalogs/resource-json.ts';
import type { Relationship } from '../database/schema.ts';
import { encodeExport, type ExportRecord } from '../exports/records.ts';

export const itemsAt = (hash: Hash, key: string): readonly Hash[] => (hash.get(key) as Hash[] | null | undefined) ?? [];

export function textAt(hash: Hash, key: string): string | undefined {
  const value = hash.get(key);
  return typeof value === 'string' ? value : undefined;
}

const picked = (hash: Hash, keys: readonly string[]): Record<string, Value> =>
  Object.fromEntries(keys.map((key) => [key, hash.get(key) ?? null]));

/** A value of a type that only a module knows stays the hash that PuppetDB had. */
function revived(value: Value): Value {
  try {
    return fromRichData(value);
  } catch (error) {
    if (error instanceof DiagnosticError) return value;
    throw error;
  }
}

function exportOf(resource: Hash): ExportRecord {
  const { type, title, parameters } = linkedOf(resource);
  return encodeExport({
    type,
    title,
    tags: (resource.get('tags') as string[] | undefined) ?? [],
    file: textAt(resource, 'file'),
    line: (resource.get('line') as number | null | undefined) ?? undefined,
    exported: true,
    kind: 'unknown',
    parameters: new Map(Array.from(parameters, ([name, value]) => [name, revived(value)])),
    sensitiveParameters: (resource.get('sensitive_parameters') as string[] | undefined) ?? [],
  });
}

const referenceOf = (named: Hash): string =>
  referenceTo({ type: named.get('type') as string, title: named.get('title') as string });

/** PuppetDB does not say which of its exports a node also applies, so none counts as applied. */
export function catalogOf(document: Hash): PackedCatalog {
  const resources = itemsAt(document, 'resources');
  const exported = resources.filter((resource) => resource.get('exported') === true);
  const applied = resources.filter((resource) => resource.get('exported') !== true);
  const places = new Map([...applied, ...exported].map((resource, place) => [referenceOf(resource), place]));
  const edges = itemsAt(document, 'edges').flatMap((edge): Edge[] => {
    const [source, target] = ['source', 'target'].map((end) => places.get(referenceOf(edge.get(end) as Hash)));
    return source === undefined || target === undefined
      ? []
      : [[source, target, edge.get('relationship') as Relationship]];
  });
  const classes = applied
    .filter((one) => one.get('type') === 'Class')
    .map((one) => textAt(one, 'title')!.toLowerCase());
  return {
    environment: textAt(document, 'environment') ?? '',
    version: textAt(document, 'version') ?? null,
    codeId: textAt(document, 'code_id') ?? null,
    uuid: textAt(document, 'catalog_uuid') ?? null,
    tags: [],
    classes: classes.filter((name) => name !== 'main'),
    ...packTexts(applied.map(wireResource), exported.map(wireResource), edges),
    exports: exported.map(exportOf),
    collected: [],
  };
}

/** An export lists a resource once for each time at which it had events. */
function eachOnce(resources: readonly Hash[]): Hash[] {
  const merged = new Map<string, Hash>();
  for (const resource of resources) {
    const key = toJson([resource.get('resource_type')!, resource.get('resource_title')!]);
    const earlier = merged.get(key);
    merged.set(
      key,
      earlier?.copy().set('events', [...itemsAt(earlier, 'events'), ...itemsAt(resource, 'events')]) ?? resource,
    );
  }
  return [...merged.values()];
}

function statusOf(resource: Hash): [string, Hash] {
  const all = itemsAt(resource, 'events');
  const events = all.filter((event) => event.get('status') !== 'skipped');
  const has = (status: string): boolean => all.some((event) => event.get('status') === status);
  const [type, title] = [textAt(resource, 'resource_type')!, textAt(resource, 'resource_title')!];
  const status = Hash.of({
    title,
    resource_type: type,
    ...picked(resource, ['file', 'line', 'containment_path', 'corrective_change']),
    time: resource.get('timestamp'),
    failed: has('failure'),
    changed: has('success'),
    out_of_sync: events.length > 0,
    skipped: resource.get('skipped') === true || has('skipped'),
    events: events.map((event) =>
      Hash.of({
        ...picked(event, ['property', 'name', 'status', 'message', 'corrective_change']),
        previous_value: event.get('old_value'),
        desired_value: event.get('new_value'),
        time: event.get('timestamp'),
      }),
    ),
  });
  return [referenceTo({ type, title }), status];
}

function metricGroups(metrics: readonly Hash[]): Hash {
  const groups = new Map<Value, Value[]>();
  for (const metric of metrics) {
    const [category, name] = [metric.get('category')!, metric.get('name')!];
    if (!groups.has(category)) groups.set(category, []);
    groups.get(category)!.push([name, name, metric.get('value') ?? null]);
  }
  return new Hash(Array.from(groups, ([name, values]) => [name, Hash.of({ name, values })]));
}

const SAME_IN_BOTH = [
  'configuration_version',
  'transaction_uuid',
  'report_format',
  'puppet_version',
  'noop',
  'noop_pending',
  'environment',
  'corrective_change',
  'catalog_uuid',
  'code_id',
  'job_id',
  'cached_catalog_status',
];

/** The JSON of the report, as its agent would have sent it. */
export const reportOf = (document: Hash): string =>
  toJson(
    Hash.of({
      host: document.get('certname'),
      time: document.get('start_time'),
      status: document.get('status') ?? '',
      ...picked(document, SAME_IN_BOTH),
      logs: document.get('logs') ?? [],
      metrics: metricGroups(itemsAt(document, 'metrics')),
      resource_statuses: new Hash(eachOnce(itemsAt(document, 'resources')).map(statusOf)),
    }),
  );
