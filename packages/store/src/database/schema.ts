/**
 * The tables as the latest migration leaves them. Times are milliseconds since 1970, truth is 0 or 1, and JSON is
 * text, which both databases store alike and which keeps the order of keys, `1.0` and every digit of an integer.
 *
 * A query may read any column but those named `digest`, `exact` or `exact_name`, and any table down to `producers`.
 * What it may read holds no Sensitive value and is not derived from one, and its JSON can be cast to `jsonb`.
 *
 * A new table takes an entry in `Tables`, one in `KEYS`, and its statement in the newest migration.
 */
import type { Generated } from 'kysely';
import type { FleetTables } from './fleet-tables.ts';

export type Bit = 0 | 1;

export const bit = (truth: boolean): Bit => (truth ? 1 : 0);

/** PostgreSQL refuses text that holds NUL, and neither database takes half a surrogate pair. */
export const storable = (text: string): string => text.replaceAll(/[\0\p{Cs}]/gu, '\ufffd');

/** For a field that a sender may have left out, or filled with anything. */
export const storableOrNull = (text: unknown): string | null => (typeof text === 'string' ? storable(text) : null);

/** At three bytes each, these fit an entry of PostgreSQL's indexes. */
const MAX_INDEXED_CHARACTERS = 800;

/** A name as an index can hold it. */
export const indexable = (name: string): string => storable(name.slice(0, MAX_INDEXED_CHARACTERS));

/**
 * A row that is kept once for all who need it, found by the digest of its content, and never changed. One without a
 * digest cannot be found, and so gains no further users.
 */
interface Shared {
  id: Generated<number>;
  digest: string | null;
}

/** Who made a fact set, catalog or report, and when it arrived. */
export interface Origin {
  environment: string;
  producer: string | null;
  produced_at: number;
  received_at: number;
}

export type Relationship = 'contains' | 'before' | 'required-by' | 'notifies' | 'subscription-of';

export interface Tables extends FleetTables {
  nodes: {
    name: string;
    /** Of whatever came from it last. */
    environment: string | null;
    first_seen_at: number;
    seen_at: number;
    /** Since when it is inactive: by silence if `expired`, or else by an administrator's wish. */
    deactivated_at: number | null;
    expired: Generated<Bit>;
    /** Of what it last exported and collected, so that an unchanged set is not written again. */
    exports_digest: string | null;
    collected_digest: string | null;
    latest_report_id: number | null;
    /** When a compile last failed, and the classifier's document for it. No query reads these. */
    failed_at: number | null;
    failed_classification: string | null;
  };

  /** One for each node that has sent facts. `envelope` is the JSON of the document's other fields. */
  factsets: Origin & { id: Generated<number>; node: string; hash: string; envelope: string };
  /** Keyed by (factset_id, name). */
  facts: {
    factset_id: number;
    name: string;
    value_id: number;
    /** In the node's document; null for `trusted`, which the server adds. */
    position: number | null;
    /** The value changed at the last run, so it has a row to itself, which the next change overwrites. */
    volatile: Bit;
    /** JSON, where `name` could not hold the name as it is. */
    exact_name: string | null;
  };
  /** `exact` is the JSON as it came, where that differs from `value`. */
  fact_values: Shared & { value: string; exact: string | null };

  /** One for each node that has a catalog: all that changes at every compile. */
  catalogs: Origin & {
    node: string;
    content_id: number;
    version: string | null;
    /** Whether `version` was a number. */
    numbered: Bit;
    transaction_uuid: string | null;
    catalog_uuid: string | null;
    code_id: string | null;
    job_id: string | null;
    /** Compiled for a run that was to change nothing. */
    trial: Bit;
    classification: string | null;
  };
  /**
   * The resources and edges of a catalog. The node applies the first `applied`, and only exports the rest. `tags` and
   * `classes` are JSON.
   */
  contents: Shared & { hash: string; applied: number; tags: string; classes: string };
  /** A resource without its parameters. Nodes of one role have nearly all of these in common. `tags` is JSON. */
  declarations: Shared & {
    type: string;
    title: string;
    tags: string;
    file: string | null;
    line: number | null;
    exported: Bit;
  };
  /**
   * `parameters` is a JSON object without the Sensitive ones. `exact` is the whole resource in rich JSON, where the
   * other columns do not give it.
   */
  resources: Shared & { declaration_id: number; kind: string; hash: string; parameters: string; exact: string | null };
  /**
   * A run of declarations, with their edges. Parts lead from a declaration to the catalogs that have it and back, at a
   * fraction of the writes that a row for each resource of each catalog would take. No catalog has a declaration twice.
   */
  parts: Shared;
  /**
   * This and the next are indexed both ways. The part begins at the place `start` of the catalog. `resources` has an ID
   * for each `place` in the part, all padded to `digits`, with commas between.
   */
  content_parts: { content_id: number; part_id: number; start: number; digits: number; resources: string };
  part_declarations: { part_id: number; declaration_id: number; place: number };
  /** Both ends are declarations. */
  edges: { part_id: number; source_id: number; target_id: number; relationship: Relationship };

  reports: Origin & {
    id: Generated<number>;
    node: string;
    hash: string;
    type: string;
    status: string;
    noop: Bit;
    noop_pending: Bit;
    cached_catalog_status: string | null;
    started_at: number;
    ended_at: number;
    puppet_version: string | null;
    report_format: number | null;
    configuration_version: string | null;
    transaction_uuid: string | null;
    catalog_uuid: string | null;
    code_id: string | null;
    job_id: string | null;
    seconds: number;
    resources: number;
    changed: number;
    failed: number;
    skipped: number;
    out_of_sync: number;
    /** Why the run got no new catalog, or failed otherwise than at a resource. */
    cause: string | null;
    /** The same for nodes whose causes differ only in their own names. */
    cause_digest: string | null;
  };
  /** The report without the resources that were in sync, compressed. `reports/body.ts` reads it. */
  report_bodies: { report_id: number; body: Uint8Array };
  /** Keyed by (report_id, position). A skipped resource is an event. The values and the path are JSON. */
  events: {
    report_id: number;
    position: number;
    status: string;
    happened_at: number;
    resource_type: string;
    resource_title: string;
    property: string | null;
    name: string | null;
    old_value: string;
    new_value: string;
    message: string | null;
    file: string | null;
    line: number | null;
    containment_path: string | null;
    containing_class: string | null;
    corrective_change: Bit | null;
  };

  environments: { name: string };
  producers: { name: string };

  exports: { id: string; node: string; position: number; type: string; title: string; resource: string };
  export_terms: { term: string; export_id: string };
  collections: { collector: string; export_id: string };
  /** What a node had before the run with the UUID `replaced_by` changed its exports. `catalog` and `exports` are JSON. */
  earlier_exports: {
    id: Generated<number>;
    node: string;
    replaced_by: string;
    content_id: number | null;
    catalog: string | null;
    exports: string;
  };

  /** What the upgrade could not turn into rows, as it was. `details` is the JSON of its other columns. */
  unreadable_documents: { id: Generated<number>; node: string; kind: string; details: string; content: Uint8Array };
  deployments: { environment: string; live: string | null; holder: string | null };
  code_versions: {
    environment: string;
    id: string;
    recipe: string;
    built_at: number;
    built_by: string;
    position: number | null;
  };
  code_pins: { environment: string; node: string; version: string };
  acts: {
    id: Generated<number>;
    happened_at: number;
    actor: string;
    kind: string;
    environment: string | null;
    detail: string;
  };

  classifications: { node: string; document: string };
  authority: { id: 1; certificate: string; private_key: string; crl: string; crl_version: number };
  certificate_requests: { name: string; pem: string };
  certificates: {
    serial: string;
    name: string;
    pem: string | null;
    added_at: number;
    not_after: number;
    revoked_at: number | null;
    forgotten: Bit;
  };
  bucket: { checksum: string; content: Uint8Array };
  tokens: { digest: string; kind: string; expires_at: number };
  /** `converting` while rows of the version before are still to be moved. */
  schema_version: { version: number; converting: Generated<Bit> };
}

/** Each table's primary key. A table comes after those that its foreign keys name. */
export const KEYS: { readonly [Table in Exclude<keyof Tables, 'schema_version'>]: readonly (keyof Tables[Table])[] } = {
  authority: ['id'],
  certificate_requests: ['name'],
  certificates: ['serial'],
  classifications: ['node'],
  deployments: ['environment'],
  code_versions: ['environment', 'id'],
  code_pins: ['environment', 'node'],
  acts: ['id'],
  agents: ['node'],
  order_batches: ['id'],
  orders: ['id'],
  rollouts: ['id'],
  rollout_nodes: ['rollout', 'node'],
  rollout_runs: ['id'],
  tokens: ['digest'],
  bucket: ['checksum'],
  nodes: ['name'],
  environments: ['name'],
  producers: ['name'],
  factsets: ['id'],
  facts: ['factset_id', 'name'],
  fact_values: ['id'],
  catalogs: ['node'],
  contents: ['id'],
  declarations: ['id'],
  resources: ['id'],
  parts: ['id'],
  content_parts: ['content_id', 'part_id'],
  part_declarations: ['part_id', 'declaration_id'],
  edges: ['part_id', 'source_id', 'target_id', 'relationship'],
  exports: ['id'],
  export_terms: ['term', 'export_id'],
  collections: ['collector', 'export_id'],
  earlier_exports: ['id'],
  unreadable_documents: ['id'],
  reports: ['id'],
  report_bodies: ['report_id'],
  events: ['report_id', 'position'],
};
