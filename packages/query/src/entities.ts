/** What can be asked about, as in version 4 of PuppetDB's query API. */

export type FieldType =
  | 'text'
  | 'number'
  | 'boolean'
  | 'time'
  /** Any JSON. */
  | 'value'
  /** A hash that a dotted path can enter. */
  | 'document'
  /** Of strings. To equal one of them is to equal the list. */
  | 'list'
  /** Keys and indexes. */
  | 'path'
  /** Rows of another kind, which can be returned but not searched. */
  | 'children';

const PRODUCED = { certname: 'text', environment: 'text', producer: 'text', producer_timestamp: 'time' } as const;
const COMPILED = { transaction_uuid: 'text', catalog_uuid: 'text', code_id: 'text', job_id: 'text' } as const;
const PACKAGE = { package_name: 'text', version: 'text', provider: 'text' } as const;
const INPUTS = { certname: 'text', producer_timestamp: 'time', catalog_uuid: 'text' } as const;

const FIELDS = {
  nodes: {
    certname: 'text',
    deactivated: 'time',
    expired: 'time',
    facts_environment: 'text',
    facts_timestamp: 'time',
    catalog_environment: 'text',
    catalog_timestamp: 'time',
    report_environment: 'text',
    report_timestamp: 'time',
    latest_report_status: 'text',
    latest_report_hash: 'text',
    latest_report_noop: 'boolean',
    latest_report_noop_pending: 'boolean',
    latest_report_corrective_change: 'boolean',
    latest_report_job_id: 'text',
    cached_catalog_status: 'text',
    expires_facts: 'boolean',
    expires_facts_updated: 'time',
  },
  inventory: { certname: 'text', timestamp: 'time', environment: 'text', facts: 'document', trusted: 'document' },
  factsets: { ...PRODUCED, timestamp: 'time', hash: 'text', facts: 'children', package_inventory: 'children' },
  facts: { certname: 'text', environment: 'text', name: 'text', value: 'value' },
  fact_contents: { certname: 'text', environment: 'text', name: 'text', path: 'path', value: 'value', route: 'text' },
  fact_paths: { name: 'text', path: 'path', type: 'text', depth: 'number' },
  fact_names: { name: 'text' },
  catalogs: { ...PRODUCED, version: 'text', hash: 'text', ...COMPILED, resources: 'children', edges: 'children' },
  resources: {
    certname: 'text',
    environment: 'text',
    type: 'text',
    title: 'text',
    exported: 'boolean',
    tags: 'list',
    file: 'text',
    line: 'number',
    resource: 'text',
    parameters: 'document',
  },
  edges: {
    certname: 'text',
    source_type: 'text',
    source_title: 'text',
    relationship: 'text',
    target_type: 'text',
    target_title: 'text',
  },
  reports: {
    ...PRODUCED,
    hash: 'text',
    type: 'text',
    status: 'text',
    noop: 'boolean',
    noop_pending: 'boolean',
    corrective_change: 'boolean',
    cached_catalog_status: 'text',
    start_time: 'time',
    end_time: 'time',
    receive_time: 'time',
    puppet_version: 'text',
    report_format: 'number',
    configuration_version: 'text',
    ...COMPILED,
    resource_events: 'children',
    metrics: 'children',
    logs: 'children',
    'latest_report?': 'boolean',
  },
  events: {
    certname: 'text',
    environment: 'text',
    report: 'text',
    status: 'text',
    timestamp: 'time',
    resource_type: 'text',
    resource_title: 'text',
    property: 'text',
    name: 'text',
    old_value: 'value',
    new_value: 'value',
    message: 'text',
    file: 'text',
    line: 'number',
    containment_path: 'list',
    containing_class: 'text',
    corrective_change: 'boolean',
    configuration_version: 'text',
    run_start_time: 'time',
    run_end_time: 'time',
    report_receive_time: 'time',
    'latest_report?': 'boolean',
  },
  event_counts: {
    failures: 'number',
    successes: 'number',
    noops: 'number',
    skips: 'number',
    certname: 'text',
    containing_class: 'text',
    resource_type: 'text',
    resource_title: 'text',
  },
  environments: { name: 'text' },
  producers: { name: 'text' },
  packages: PACKAGE,
  package_inventory: { certname: 'text', ...PACKAGE },
  catalog_inputs: { ...INPUTS, inputs: 'list' },
  catalog_input_contents: { ...INPUTS, type: 'text', name: 'text' },
} as const satisfies Record<string, Record<string, FieldType>>;

export type EntityName = keyof typeof FIELDS;
export type FieldName<Entity extends EntityName> = keyof (typeof FIELDS)[Entity];

/** In a row only when asked for. */
const OPTIONAL = new Set(['expires_facts', 'expires_facts_updated', 'package_inventory', 'depth', 'latest_report?']);
/** The path as one text, which `match()` searches. No query can name it. */
export const ROUTE = 'route';

/** Event counts have a request of their own. */
export const ENTITY_NAMES = (Object.keys(FIELDS) as EntityName[]).filter((name) => name !== 'event_counts');

export const fieldNames = (entity: EntityName): string[] =>
  Object.keys(FIELDS[entity]).filter((name) => name !== ROUTE);

export const usualFields = (entity: EntityName, extras: readonly string[] = []): string[] =>
  fieldNames(entity).filter((name) => !OPTIONAL.has(name) || extras.includes(name));

export function typeOf(entity: EntityName, field: string): FieldType | undefined {
  const fields: Readonly<Record<string, FieldType>> = FIELDS[entity];
  return Object.hasOwn(fields, field) ? fields[field] : undefined;
}

type Join = readonly [own: readonly string[], other: readonly string[]];

const JOINS: readonly (readonly [EntityName, EntityName, ...Join])[] = [
  ['facts', 'fact_contents', ['certname', 'name'], ['certname', 'name']],
  ['reports', 'events', ['hash'], ['report']],
  ['fact_paths', 'facts', ['name'], ['name']],
  ['fact_paths', 'fact_contents', ['path'], ['path']],
];
const NAMED_BY: Partial<Record<EntityName, string>> = { environments: 'environment', producers: 'producer' };

/** The fields that must agree, when a query of `outer` has an implicit subquery of `inner`. */
export function joinOf(outer: EntityName, inner: EntityName): Join | undefined {
  for (const [one, other, oneFields, otherFields] of JOINS) {
    if (one === outer && other === inner) return [oneFields, otherFields];
    if (one === inner && other === outer) return [otherFields, oneFields];
  }
  const [inOuter, inInner] = [NAMED_BY[inner], NAMED_BY[outer]];
  if (inOuter && typeOf(outer, inOuter)) return [[inOuter], ['name']];
  if (inInner && typeOf(inner, inInner)) return [['name'], [inInner]];
  return typeOf(outer, 'certname') && typeOf(inner, 'certname') ? [['certname'], ['certname']] : undefined;
}
