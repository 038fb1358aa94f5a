import type { ColumnTypes } from './database.ts';

/** Version 1's documents are put aside, for `upgrade/` to turn into rows. */
const putAside = [
  'alter table schema_version add column converting integer not null default 0',
  ...['facts', 'catalogs', 'report_bodies', 'reports'].map((table) => `alter table ${table} rename to v1_${table}`),
  'drop index reports_by_node',
  'create index v1_reports_by_noop on v1_reports (node, noop)',
  'alter table nodes add column expired integer not null default 0',
  'alter table nodes add column latest_report_id bigint',
  'alter table nodes add column failed_at bigint',
  'alter table nodes add column failed_classification text',
];

/** What is left of version 1 once its documents are rows. */
export const VERSION_1_REMAINS = [
  ...['facts', 'catalogs', 'report_bodies', 'reports'].map((table) => `drop table v1_${table}`),
  ...['compiled_at', 'latest_report'].map((column) => `alter table nodes drop column ${column}`),
];

const origin = (name: string): string =>
  `environment ${name} not null, producer ${name}, produced_at bigint not null, received_at bigint not null`;

const shared = ({ id, name }: ColumnTypes): string => `id ${id}, digest ${name} unique`;

function factTables(types: ColumnTypes): string[] {
  const { id, name, clustered } = types;
  return [
    `create table factsets (
      id ${id}, node ${name} not null unique, ${origin(name)}, hash ${name} not null, envelope text not null)`,
    `create table facts (
      factset_id bigint not null, name ${name} not null, value_id bigint not null, position integer,
      volatile integer not null, exact_name text, primary key (factset_id, name)) ${clustered}`,
    'create index facts_by_name on facts (name, value_id, factset_id)',
    `create table fact_values (${shared(types)}, value ${name} not null, exact text)`,
  ];
}

function catalogTables(types: ColumnTypes): string[] {
  const { name, clustered, boundedIndexes } = types;
  return [
    `create table catalogs (
      node ${name} primary key, content_id bigint not null, ${origin(name)}, version ${name}, numbered integer not null,
      transaction_uuid ${name}, catalog_uuid ${name}, code_id ${name}, job_id ${name}, trial integer not null,
      classification text)`,
    'create index catalogs_by_content on catalogs (content_id)',
    `create table contents (
      ${shared(types)}, hash ${name} not null, applied integer not null, tags text not null, classes text not null)`,
    `create table declarations (
      ${shared(types)}, type ${name} not null, title ${name} not null, tags ${name} not null, file ${name}, line bigint,
      exported integer not null)`,
    ...(boundedIndexes
      ? [
          'create index declarations_by_type on declarations (type)',
          'create index declarations_by_title on declarations using hash (title)',
        ]
      : ['create index declarations_by_type on declarations (type, title)']),
    `create table resources (
      ${shared(types)}, declaration_id bigint not null, kind text not null, hash ${name} not null,
      parameters ${name} not null, exact text)`,
    `create table parts (${shared(types)})`,
    `create table content_parts (
      content_id bigint not null, part_id bigint not null, start integer not null, digits integer not null,
      resources text not null, primary key (content_id, part_id)) ${clustered}`,
    'create index content_parts_by_part on content_parts (part_id, content_id)',
    `create table part_declarations (
      part_id bigint not null, declaration_id bigint not null, place integer not null,
      primary key (part_id, declaration_id)) ${clustered}`,
    'create index part_declarations_by_declaration on part_declarations (declaration_id, part_id, place)',
    `create table edges (
      part_id bigint not null, source_id bigint not null, target_id bigint not null, relationship ${name} not null,
      primary key (part_id, source_id, target_id, relationship)) ${clustered}`,
  ];
}

const reportTables = ({ id, name, bytes, clustered, key }: ColumnTypes): string[] => [
  `create table reports (
    id ${id}, node ${name} not null, hash ${name} not null unique, ${origin(name)}, type ${name} not null,
    status ${name} not null, noop integer not null, noop_pending integer not null, cached_catalog_status ${name},
    started_at bigint not null, ended_at bigint not null, puppet_version ${name}, report_format bigint,
    configuration_version ${name}, transaction_uuid ${name}, catalog_uuid ${name}, code_id ${name}, job_id ${name},
    seconds double precision not null, resources bigint not null, changed bigint not null, failed bigint not null,
    skipped bigint not null, out_of_sync bigint not null, cause ${name},
    cause_digest ${name})`,
  'create index reports_by_node on reports (node, received_at)',
  'create index reports_by_receipt on reports (received_at)',
  'create index reports_by_end on reports (ended_at)',
  `create table report_bodies (report_id ${key} references reports (id) on delete cascade, body ${bytes} not null)`,
  `create table events (
    report_id bigint not null references reports (id) on delete cascade, position integer not null,
    status ${name} not null, happened_at bigint not null, resource_type ${name} not null,
    resource_title ${name} not null, property ${name}, name ${name}, old_value ${name} not null,
    new_value ${name} not null, message ${name}, file ${name}, line bigint, containment_path ${name},
    containing_class ${name}, corrective_change integer, primary key (report_id, position)) ${clustered}`,
];

const deployTables = ({ id, name }: ColumnTypes): string[] => [
  `create table deployments (environment ${name} primary key, live ${name}, holder text)`,
  `create table code_versions (
    environment ${name} not null, id ${name} not null, recipe text not null, built_at bigint not null,
    built_by text not null, position integer, primary key (environment, id))`,
  `create table code_pins (
    environment ${name} not null, node ${name} not null, version ${name} not null, primary key (environment, node))`,
  `create table acts (
    id ${id}, happened_at bigint not null, actor text not null, kind text not null, environment ${name},
    detail text not null)`,
];

const orderTables = ({ name }: ColumnTypes): string[] => [
  `create table agents (
    node ${name} primary key, listened_at bigint, disabled text, held bigint not null, rolled_back ${name})`,
  `create table order_batches (
    id ${name} primary key, width integer not null, offered_until bigint, moved_at bigint not null)`,
  `create table orders (
    id ${name} primary key, batch ${name} not null, node ${name} not null, kind ${name} not null, runs text not null,
    state ${name} not null, placed_at bigint not null, heard_at bigint not null, outcome text)`,
  'create index orders_by_state on orders (state, node)',
  'create index orders_by_batch on orders (batch, state)',
];

const rolloutTables = ({ id, name }: ColumnTypes): string[] => [
  `create table rollouts (
    id ${id}, environment ${name} not null, from_version ${name} not null, to_version ${name} not null,
    actor text not null, state ${name} not null, stage integer not null, stages integer not null, rules text not null,
    reason text, started_at bigint not null, ended_at bigint, settled integer not null, revision bigint not null,
    driver ${name}, leased_until bigint not null)`,
  'create index rollouts_by_settled on rollouts (settled)',
  'create index rollouts_by_version on rollouts (to_version)',
  `create table rollout_nodes (
    rollout bigint not null, node ${name} not null, stage integer, state ${name} not null, detail text,
    leftovers text not null default '[]', notes text not null default '{}', order_id ${name},
    given integer not null default 0, collects integer not null default 0, exported integer not null default 0,
    exposed integer not null default 0, primary key (rollout, node))`,
  `create table rollout_runs (
    id ${id}, rollout bigint not null, node ${name} not null, transaction_uuid ${name}, catalog_uuid ${name})`,
  'create index rollout_runs_by_node on rollout_runs (rollout, node)',
];

const otherTables = ({ id, name, bytes }: ColumnTypes): string[] => [
  `create table environments (name ${name} primary key)`,
  `create table producers (name ${name} primary key)`,
  `create table earlier_exports (
    id ${id}, node ${name} not null, replaced_by text not null, content_id bigint, catalog text, exports text not null)`,
  'create index earlier_exports_by_node on earlier_exports (node, id)',
  `create table unreadable_documents (
    id ${id}, node ${name} not null, kind text not null, details text not null, content ${bytes} not null)`,
];

export const version2 = (types: ColumnTypes): string[] => [
  ...putAside,
  ...[factTables, catalogTables, reportTables, deployTables, orderTables, rolloutTables, otherTables].flatMap(
    (tables) => tables(types),
  ),
];
