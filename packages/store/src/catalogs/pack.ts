/** A catalog as plain data, which can pass between threads, and from which the store takes only what it lacks. */
import { createHash } from 'node:crypto';
import { catalogToBytes, resourceToJson } from '@bunraku/catalog';
import type { Catalog, CatalogResource, CollectedExport } from '@bunraku/catalog';
import { encodeExport, type ExportRecord } from '../exports/records.ts';
import { edgesOf, packEdges, type Edge } from './edges.ts';

export interface PackedContent extends Pick<Catalog, 'tags' | 'classes'> {
  /** Holds the JSON of each resource that the node applies. For a compiled catalog, it is the whole catalog's JSON. */
  readonly json: Uint8Array;
  /** Where in `json` each starts and ends. */
  readonly bounds: Uint32Array;
  /** The JSON of each export that the node does not apply. Their places follow those of the others. */
  readonly unapplied: readonly string[];
  /** As `packEdges` writes them. */
  readonly edges: Uint32Array;
}

export interface PackedCatalog extends PackedContent, Pick<Catalog, 'environment' | 'version' | 'codeId' | 'uuid'> {
  readonly exports: readonly ExportRecord[];
  readonly collected: readonly CollectedExport[];
}

export interface Compiled {
  readonly catalog: Catalog;
  /** One that the node also applies is the same object as in the catalog. */
  readonly exports: readonly CatalogResource[];
  readonly collected: readonly CollectedExport[];
}

export function packCatalog({ catalog, exports, collected }: Compiled): PackedCatalog {
  const { environment, version, codeId, uuid, tags, classes, resources } = catalog;
  const bounds: number[] = [];
  const json = catalogToBytes(catalog, bounds);
  const applied = new Set(resources.filter((resource) => resource.exported));
  return {
    environment,
    version,
    codeId,
    uuid,
    tags,
    classes,
    json,
    bounds: Uint32Array.from(bounds),
    unapplied: exports.filter((resource) => !applied.has(resource)).map(resourceToJson),
    edges: packEdges(edgesOf(resources, catalog.edges)),
    exports: exports.map(encodeExport),
    collected,
  };
}

/** What can be handed to another thread in place of a copy. A small buffer may be Node's pool, which others share. */
export const movableOf = ({ json, edges }: PackedContent): ArrayBuffer[] =>
  [json, edges].map(({ buffer }) => buffer as ArrayBuffer).filter(({ byteLength }) => byteLength > Buffer.poolSize);

/** For resources that are JSON already. */
export function packTexts(
  applied: readonly string[],
  unapplied: readonly string[],
  edges: readonly Edge[],
): Omit<PackedContent, 'tags' | 'classes'> {
  let end = -1;
  const bounds = applied.flatMap((text) => [end + 1, (end += 1 + Buffer.byteLength(text))]);
  return {
    json: Buffer.from(applied.join(',')),
    bounds: Uint32Array.from(bounds),
    unapplied,
    edges: packEdges(edges),
  };
}

/** The JSON of every resource, by place. */
export function resourcesOf({ json, bounds, unapplied }: PackedContent): Uint8Array[] {
  const resources = [];
  for (let at = 0; at < bounds.length; at += 2) {
    resources.push(new Uint8Array(json.buffer, json.byteOffset + bounds[at]!, bounds[at + 1]! - bounds[at]!));
  }
  return [...resources, ...unapplied.map((text) => Buffer.from(text))];
}

/** The same for two catalogs that differ only in their node, environment, version and UUID. */
export const digestOfContent = ({ json, bounds, unapplied, edges, tags, classes }: PackedContent): string =>
  createHash('sha256')
    .update(JSON.stringify([tags, classes, unapplied, edges.length]))
    .update(edges)
    .update(json.subarray(bounds[0] ?? 0, bounds.at(-1) ?? 0))
    .digest('base64url');
