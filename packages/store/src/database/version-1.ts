import type { ColumnTypes } from './database.ts';

export const version1 = ({ name, bytes, clustered }: ColumnTypes): string[] => [
  `create table nodes (
      name ${name} primary key, environment text, first_seen_at bigint not null, seen_at bigint not null,
      deactivated_at bigint, compiled_at bigint, exports_digest text, collected_digest text, latest_report ${name})`,
  `create table facts (node ${name} primary key, document text not null, received_at bigint not null)`,
  `create table catalogs (node ${name} primary key, classification text, gzipped ${bytes} not null)`,
  `create table classifications (node ${name} primary key, document text not null)`,

  `create table exports (
      id ${name} primary key, node ${name} not null, position integer not null,
      type ${name} not null, title text not null, resource text not null)`,
  'create index exports_by_node on exports (node, position)',
  'create index exports_by_type on exports (type)',
  `create table export_terms (
      term ${name} not null, export_id ${name} not null references exports (id) on delete cascade,
      primary key (term, export_id)) ${clustered}`,
  'create index export_terms_by_export on export_terms (export_id)',
  `create table collections (
      collector ${name} not null, export_id ${name} not null, primary key (collector, export_id)) ${clustered}`,
  'create index collections_by_export on collections (export_id, collector)',

  `create table reports (
      id ${name} primary key, node ${name} not null, received_at bigint not null, environment text not null,
      status text not null, noop integer not null, noop_pending integer not null, cached_catalog integer not null,
      seconds double precision not null, resources bigint not null, changed bigint not null, failed bigint not null,
      skipped bigint not null, out_of_sync bigint not null)`,
  'create index reports_by_node on reports (node, received_at)',
  'create index reports_by_time on reports (received_at)',
  `create table report_bodies (
      report_id ${name} primary key references reports (id) on delete cascade, gzipped ${bytes} not null)`,

  `create table authority (
      id integer primary key check (id = 1), certificate text not null, private_key text not null,
      crl text not null, crl_version bigint not null)`,
  `create table certificate_requests (name ${name} primary key, pem text not null)`,
  `create table certificates (
      serial ${name} primary key, name ${name} not null, pem text, added_at bigint not null,
      not_after bigint not null, revoked_at bigint, forgotten integer not null)`,
  'create index certificates_by_name on certificates (name)',

  `create table bucket (checksum ${name} primary key, content ${bytes} not null)`,
  `create table tokens (digest ${name} primary key, kind text not null, expires_at bigint not null)`,
];
