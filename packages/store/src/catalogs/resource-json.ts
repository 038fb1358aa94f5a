/** Between a resource's JSON, laid out as in a compiled catalog, and its columns. */
import { Hash, toJson, type Value } from '@bunraku/values';
import { exactValue, queryable } from '../database/queryable.ts';
import { bit, storable, storableOrNull, type Bit } from '../database/schema.ts';
import { contentDigest, publicHash } from '../database/shared-rows.ts';
import type { Linked } from './edges.ts';

export interface Declaration {
  readonly type: string;
  readonly title: string;
  readonly tags: string;
  readonly file: string | null;
  readonly line: number | null;
  readonly exported: Bit;
}

export interface SplitResource {
  readonly declaration: Declaration;
  readonly declarationDigest: string;
  readonly columns: { kind: string; hash: string; parameters: string; exact: string | null };
}

interface Head {
  type: string;
  title: string;
  tags: string[];
  file?: string;
  line?: number;
  exported: boolean;
  kind: string;
}

interface ReadHead extends Omit<SplitResource, 'columns'> {
  readonly kind: string;
  /** Whether the columns give its JSON back. */
  readonly isExact: boolean;
}

// Neither can occur inside a string, where quotes are escaped.
const PARAMETERS = ',"parameters":{';
const SENSITIVE = ',"sensitive_parameters":[';

export function resourceJson(columns: Declaration & { kind: string; parameters: string }): string {
  const { type, title, tags, file, line, exported, kind, parameters } = columns;
  const name = JSON.stringify({ type, title }).slice(0, -1);
  const rest = JSON.stringify({ file: file ?? undefined, line: line ?? undefined, exported: exported === 1, kind });
  return `${name},"tags":${tags},${rest.slice(1, -1)}${parameters === '{}' ? '' : `,"parameters":${parameters}`}}`;
}

function withoutSensitive(json: string): string {
  const resource = exactValue(json) as Hash;
  const parameters = resource.get('parameters') as Hash;
  for (const name of (resource.get('sensitive_parameters') as string[] | undefined) ?? []) parameters.delete(name);
  return toJson(parameters);
}

function readHead(json: string): ReadHead {
  const head = JSON.parse(json) as Head;
  const declaration = {
    type: storable(head.type),
    title: storable(head.title),
    tags: queryable(JSON.stringify(head.tags)),
    file: storableOrNull(head.file),
    line: head.line ?? null,
    exported: bit(head.exported),
  };
  const kind = storable(head.kind);
  const isExact = resourceJson({ ...declaration, kind, parameters: '{}' }) === json;
  return { declaration, declarationDigest: contentDigest(json), kind, isExact };
}

/** A resource that is new to the store mostly differs from another node's in its parameters alone. */
const recentHeads = new Map<string, ReadHead>();
const MAX_RECENT_HEADS = 2000;

function headOf(json: string): ReadHead {
  let head = recentHeads.get(json);
  if (head) return head;
  if (recentHeads.size >= MAX_RECENT_HEADS) recentHeads.clear();
  recentHeads.set(json, (head = readHead(json)));
  return head;
}

export function splitResource(json: string): SplitResource {
  const start = json.indexOf(PARAMETERS);
  const { declaration, declarationDigest, kind, isExact } = headOf(start < 0 ? json : `${json.slice(0, start)}}`);
  const given = start < 0 ? undefined : json.slice(start + PARAMETERS.length - 1, -1);
  const parameters = given === undefined ? '{}' : queryable(given.includes(SENSITIVE) ? withoutSensitive(json) : given);
  const exact = isExact && given === (parameters === '{}' ? undefined : parameters) ? null : json;
  // As in PuppetDB, resources with the same parameters have the same hash.
  return { declaration, declarationDigest, columns: { kind, hash: publicHash(parameters), parameters, exact } };
}

const parametersOf = (resource: Hash): Hash => (resource.get('parameters') as Hash | null | undefined) ?? Hash.EMPTY;

/** Takes a resource's parsed JSON, with its fields in any order. */
export function wireResource(resource: Hash): string {
  const parameters = parametersOf(resource);
  const sensitive = resource.get('sensitive_parameters') as string[] | undefined;
  return toJson(
    Hash.of({
      type: resource.get('type'),
      title: resource.get('title'),
      tags: resource.get('tags') ?? [],
      file: resource.get('file') ?? undefined,
      line: resource.get('line') ?? undefined,
      exported: resource.get('exported') === true,
      kind: resource.get('kind') ?? 'unknown',
      parameters: parameters.size > 0 ? parameters : undefined,
      sensitive_parameters: sensitive?.length ? sensitive : undefined,
    }),
  );
}

export const linkedOf = (resource: Hash): Linked => ({
  type: resource.get('type') as string,
  title: resource.get('title') as string,
  parameters: new Map(parametersOf(resource) as Iterable<[string, Value]>),
});
