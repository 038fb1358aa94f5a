/**
 * The tables as the latest migration leaves them. Times are milliseconds since 1970, truth is 0 or 1, and JSON is
 * text, which both databases store alike and which keeps the order of keys.
 */
export type Bit = 0 | 1;

export const bit = (truth: boolean): Bit => (truth ? 1 : 0);

/** PostgreSQL refuses text that holds NUL. */
export const storable = (text: string): string => text.replaceAll('\0', '\ufffd');

export interface Tables {
  schema_version: { version: number };
  nodes: {
    name: string;
    environment: string | null;
    first_seen_at: number;
    seen_at: number;
    deactivated_at: number | null;
    compiled_at: number | null;
    /** Of what it last exported and collected, so that an unchanged set is not written again. */
    exports_digest: string | null;
    collected_digest: string | null;
    latest_report: string | null;
  };
  facts: { node: string; document: string; received_at: number };
  catalogs: { node: string; gzipped: Uint8Array; classification: string | null };
  classifications: { node: string; document: string };
  exports: { id: string; node: string; position: number; type: string; title: string; resource: string };
  export_terms: { term: string; export_id: string };
  collections: { collector: string; export_id: string };
  reports: {
    id: string;
    node: string;
    received_at: number;
    environment: string;
    status: string;
    noop: Bit;
    noop_pending: Bit;
    cached_catalog: Bit;
    seconds: number;
    resources: number;
    changed: number;
    failed: number;
    skipped: number;
    out_of_sync: number;
  };
  report_bodies: { report_id: string; gzipped: Uint8Array };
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
}
