/**
 * Exports and collectors' queries as plain data, which can pass between threads.
 *
 * Whatever a collector can compare (a tag, the title, a parameter) becomes a term: a digest of the type, the
 * attribute and the value. One index on terms then answers every query exactly, for values of any size and kind.
 */
import { hash } from 'node:crypto';
import type { CatalogResource, ExportFilter, ExportQuery, ResourceKind, StoredExport } from '@bunraku/catalog';
import {
  flatten,
  fromRichData,
  Hash,
  identityOf,
  parseJson,
  Source,
  stringify,
  toRichJson,
  type Value,
} from '@bunraku/values';

export interface ExportRecord {
  readonly type: string;
  readonly title: string;
  /** Rich JSON, so Sensitive and Deferred values stay what they are. */
  readonly resource: string;
  readonly terms: readonly string[];
}

export interface FoundRecord {
  readonly exporter: string;
  readonly resource: string;
}

export type TermFilter =
  | { readonly operator: '==' | '!='; readonly anyOf: readonly string[] }
  | { readonly operator: 'and' | 'or'; readonly left: TermFilter; readonly right: TermFilter };

export interface TermQuery {
  readonly type: string;
  readonly filter: TermFilter | undefined;
  readonly collector: string;
}

/** 132 bits of SHA-256. */
export const digestOf = (...parts: readonly unknown[]): string =>
  hash('sha256', JSON.stringify(parts), 'base64url').slice(0, 22);

const term = (type: string, attribute: string, value: Value): string => digestOf(type, attribute, identityOf(value));

export function encodeExport(resource: CatalogResource): ExportRecord {
  const { type, title, tags, kind, file, line, parameters, sensitiveParameters } = resource;
  const compared = [...parameters].filter(([name]) => name !== 'tag' && name !== 'title');
  const terms = [
    term(type, 'title', title),
    ...tags.map((tag) => term(type, 'tag', tag.toLowerCase())),
    ...compared.map(([name, value]) => term(type, name, value)),
  ];
  const fields = { type, title, tags, kind, file, line, sensitive_parameters: sensitiveParameters };
  const document = Hash.of({ ...fields, parameters: new Hash(parameters) });
  return { type, title, resource: toRichJson(document), terms: [...new Set(terms)] };
}

export function decodeExport({ exporter, resource }: FoundRecord): StoredExport {
  const document = fromRichData(parseJson(new Source(undefined, resource))) as Hash;
  return {
    exporter,
    resource: {
      type: document.get('type') as string,
      title: document.get('title') as string,
      tags: document.get('tags') as string[],
      kind: document.get('kind') as ResourceKind,
      file: document.get('file') as string | undefined,
      line: document.get('line') as number | undefined,
      exported: true,
      parameters: new Map(document.get('parameters') as Iterable<[string, Value]>),
      sensitiveParameters: document.get('sensitive_parameters') as string[],
    },
  };
}

function encodeFilter(type: string, filter: ExportFilter): TermFilter {
  if ('left' in filter) {
    return {
      operator: filter.operator,
      left: encodeFilter(type, filter.left),
      right: encodeFilter(type, filter.right),
    };
  }
  const { operator, attribute, value } = filter;
  // As in PuppetDB, only tags ignore case, and a parameter is compared whole.
  if (attribute === 'tag') {
    return { operator, anyOf: flatten(value).map((tag) => term(type, attribute, stringify(tag).toLowerCase())) };
  }
  return { operator, anyOf: [term(type, attribute, value)] };
}

export const encodeQuery = ({ type, filter, collector }: ExportQuery): TermQuery => ({
  type,
  filter: filter && encodeFilter(type, filter),
  collector,
});
