import type { EntityName } from '@bunraku/query';
import { sql } from 'kysely';
import { catalogs, edges, resources } from './catalogs.ts';
import { factContents, factNames, factPaths, facts, factsets, inventory } from './facts.ts';
import { events, reports } from './reports.ts';
import { columns, NO_NUMBER, NO_TEXT, type SourceFor } from './source.ts';

const nodes: SourceFor<'nodes'> = () => ({
  from: sql`nodes n left join factsets s on s.node = n.name left join catalogs c on c.node = n.name
    left join reports r on r.id = n.latest_report_id`,
  fields: {
    certname: sql`n.name`,
    deactivated: sql`case n.expired when 0 then n.deactivated_at end`,
    expired: sql`case n.expired when 1 then n.deactivated_at end`,
    ...columns('s', { facts_environment: 'environment', facts_timestamp: 'received_at' }),
    ...columns('c', { catalog_environment: 'environment', catalog_timestamp: 'received_at' }),
    ...columns('r', {
      report_environment: 'environment',
      report_timestamp: 'ended_at',
      latest_report_status: 'status',
      latest_report_hash: 'hash',
      latest_report_noop: 'noop',
      latest_report_noop_pending: 'noop_pending',
      latest_report_job_id: 'job_id',
      cached_catalog_status: 'cached_catalog_status',
    }),
    latest_report_corrective_change: NO_NUMBER,
    expires_facts: sql`(1 + 0)`,
    expires_facts_updated: NO_NUMBER,
  },
});

/** Only Puppet Enterprise gathers packages and the inputs of catalogs. Without it, PuppetDB has no rows either. */
const neverGathered: SourceFor<'package_inventory'> &
  SourceFor<'catalog_inputs'> &
  SourceFor<'catalog_input_contents'> = () => ({
  from: sql`(select 1 as one where false) none_at_all`,
  fields: {
    certname: NO_TEXT,
    package_name: NO_TEXT,
    version: NO_TEXT,
    provider: NO_TEXT,
    producer_timestamp: NO_NUMBER,
    catalog_uuid: NO_TEXT,
    inputs: NO_TEXT,
    type: NO_TEXT,
    name: NO_TEXT,
  },
});

export const SOURCES: { readonly [Entity in Exclude<EntityName, 'event_counts'>]: SourceFor<Entity> } = {
  nodes,
  inventory,
  factsets,
  facts,
  fact_contents: factContents,
  fact_paths: factPaths,
  fact_names: factNames,
  catalogs,
  resources,
  edges,
  reports,
  events,
  environments: () => ({ from: sql`environments x`, fields: { name: sql`x.name` } }),
  producers: () => ({ from: sql`producers x`, fields: { name: sql`x.name` } }),
  packages: neverGathered,
  package_inventory: neverGathered,
  catalog_inputs: neverGathered,
  catalog_input_contents: neverGathered,
};
