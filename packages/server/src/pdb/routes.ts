/** PuppetDB's query API. */
import type { Queries } from '@bunraku/store';
import { DiagnosticError, renderDiagnostic } from '@bunraku/values';
import { HttpError } from '../http/http-error.ts';
import { json, text, type Call, type Reply, type Route } from '../http/route.ts';
import { fromBody, fromUrl } from './parameters.ts';
import { answerQuery } from './query.ts';
import { listTotals, readTotal } from './totals.ts';

/** The release whose answers these are. */
const PUPPETDB_VERSION = '7.12.1';
const MAX_BODY_BYTES = 4 * 2 ** 20;
const STATUSES: Readonly<Record<string, number>> = { 'invalid-query': 400, 'query-too-slow': 400, 'queries-busy': 503 };

/** In bare text, which PuppetDB's clients show as it is. */
function refusalOf(error: unknown): Reply {
  if (error instanceof HttpError) return text(error.message, error.status);
  const status = error instanceof DiagnosticError && STATUSES[error.diagnostic.code];
  if (status) return text(renderDiagnostic(error.diagnostic), status);
  throw error;
}

export function pdbRoutes(queries: Queries, allowlist: readonly string[]): Route[] {
  const route = (method: Route['method'], path: string, answer: Route['handle']): Route => ({
    method,
    path,
    access: 'administrator',
    allowlist: { setting: 'query_allowlist', names: allowlist },
    ...(method === 'post' && { maxBodyBytes: MAX_BODY_BYTES }),
    async handle(call: Call) {
      if (!call.prefers('application/json')) return text('The request must accept application/json', 406);
      try {
        return await answer(call);
      } catch (error) {
        return refusalOf(error);
      }
    },
  });
  return [
    route('get', '/pdb/query/v4{/*rest}', (call) => answerQuery(queries, call, fromUrl(call))),
    route('post', '/pdb/query/v4{/*rest}', (call) => answerQuery(queries, call, fromBody(call))),
    route('get', '/pdb/meta/v1/version', () => json({ version: PUPPETDB_VERSION })),
    route('get', '/pdb/meta/v1/server-time', () => json({ server_time: new Date().toISOString() })),
    route('get', '/metrics/v2/list', listTotals),
    route('get', '/metrics/v2/read/*rest', ({ rest }) => readTotal(queries, rest)),
  ];
}
