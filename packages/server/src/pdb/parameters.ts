/** The parameters of a request to `/pdb/query/v4`, from its URL or from its body. */
import assert from 'node:assert';
import type { QueryOptions, QueryRequest } from '@bunraku/store';
import { QUERY_SECONDS } from '@bunraku/store/thread';
import { DiagnosticError, Hash, parseJson, Source, toJson } from '@bunraku/values';
import { badRequest, HttpError } from '../http/http-error.ts';
import { textBody, type Call } from '../http/route.ts';

/** What is not text in a body is given as its JSON. */
export type Given = ReadonlyMap<string, string>;

const EVERYWHERE = ['query', 'pretty', 'timeout', 'origin', 'optimize_drop_unused_joins'];
const EXTRAS = new Map([
  ['include_facts_expiration', ['expires_facts', 'expires_facts_updated']],
  ['include_package_inventory', ['package_inventory']],
]);
const PAGING = ['limit', 'offset', 'order_by', 'include_total'];
const DISTINCT = ['distinct_resources', 'distinct_start_time', 'distinct_end_time'];
const COUNTING = ['summarize_by', 'count_by', 'counts_filter', ...DISTINCT];
const PARTICULAR: Readonly<Record<string, readonly string[]>> = {
  '': [...PAGING, 'ast_only'],
  events: [...PAGING, ...DISTINCT],
  'event-counts': [...PAGING, ...COUNTING],
  'aggregate-event-counts': COUNTING,
};

export const fromUrl = ({ query }: Call): Given => new Map(new URLSearchParams(query.encoded));

export function fromBody(call: Call): Given {
  if (!/^application\/json\s*(?:;|$)/i.test(call.headers['content-type'] ?? '')) {
    throw new HttpError(415, 'The content type must be application/json');
  }
  let body;
  try {
    body = parseJson(new Source('body', textBody(call) || '{}'));
  } catch (error) {
    throw error instanceof DiagnosticError ? badRequest(error.message.replace('The text', 'The body')) : error;
  }
  if (!(body instanceof Hash)) throw badRequest('The body must be a JSON object');
  const given = new Map<string, string>();
  body.forEach(
    (value, name) => value === null || given.set(name as string, typeof value === 'string' ? value : toJson(value)),
  );
  return given;
}

const isOn = (given: Given, name: string): boolean => given.get(name)?.toLowerCase() === 'true';

function required(given: Given, name: string): string {
  const value = given.get(name);
  if (!value) throw badRequest(`The parameter '${name}' is missing`);
  return value;
}

function count(given: Given, name: string, least: number): number | undefined {
  const text = given.get(name);
  if (text === undefined) return undefined;
  if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
  throw badRequest(`The parameter '${name}' must be an integer of at least ${least}, not '${text}'`);
}

function orderOf(text: string): QueryRequest['orderBy'] {
  try {
    return (JSON.parse(text) as { field?: unknown; order?: string | null }[]).map(({ field, order, ...others }) => {
      assert(typeof field === 'string' && /^(?:asc|desc)$/i.test(order ?? 'asc') && Object.keys(others).length === 0);
      return { field, descending: order?.toLowerCase() === 'desc' };
    });
  } catch {
    throw badRequest(`The parameter 'order_by' must be like [{"field": "certname", "order": "desc"}], not '${text}'`);
  }
}

function lastBetween(given: Given): QueryRequest['lastBetween'] {
  if (!DISTINCT.some((name) => given.has(name))) return undefined;
  if (!DISTINCT.every((name) => given.has(name))) throw badRequest(`The parameters ${DISTINCT.join(', ')} go together`);
  return isOn(given, 'distinct_resources')
    ? [given.get('distinct_start_time')!, given.get('distinct_end_time')!]
    : undefined;
}

/** `endpoint` is the last that the path names, or undefined at the root. */
export function requestOf(given: Given, endpoint: string | undefined): QueryRequest {
  const known = [...EVERYWHERE, ...EXTRAS.keys(), ...(PARTICULAR[endpoint ?? ''] ?? PAGING)];
  const unknown = [...given.keys()].find((name) => !known.includes(name));
  if (unknown !== undefined) throw badRequest(`The parameter '${unknown}' is not supported here`);
  const counts = endpoint?.endsWith('event-counts');
  const order = given.get('order_by') ?? (endpoint === 'fact-names' ? '[{"field": "name"}]' : undefined);
  return {
    entity: counts ? 'events' : endpoint,
    query: endpoint === undefined ? required(given, 'query') : given.get('query') || undefined,
    orderBy: order === undefined ? undefined : orderOf(order),
    limit: count(given, 'limit', 1),
    offset: count(given, 'offset', 0),
    total: isOn(given, 'include_total'),
    arraysOnly: isOn(given, 'ast_only'),
    extras: [...EXTRAS].flatMap(([name, fields]) => (isOn(given, name) ? fields : [])),
    lastBetween: lastBetween(given),
    counting: counts
      ? {
          aggregate: endpoint !== 'event-counts',
          summarizeBy: required(given, 'summarize_by'),
          countBy: given.get('count_by'),
          filter: given.get('counts_filter'),
        }
      : undefined,
  };
}

export function optionsOf(given: Given): QueryOptions {
  const text = given.get('timeout');
  if (text !== undefined && !/^\d+(?:\.\d+)?$/.test(text)) {
    throw badRequest(`The parameter 'timeout' must be a number of seconds, not '${text}'`);
  }
  // To PuppetDB, 0 is the longest that it allows.
  const seconds = text === undefined ? undefined : Math.min(Number(text) || Infinity, QUERY_SECONDS.most);
  return { seconds, pretty: isOn(given, 'pretty') };
}
