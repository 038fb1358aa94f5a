import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { catalogToJson, HELD_HEADER } from '@bunraku/catalog';
import { DiagnosticError, summarizeDiagnostic } from '@bunraku/values';
import type { Catalogs } from '@bunraku/site/serving';
import { CHECKSUM_TYPES } from '../files/checksums.ts';
import type { StaticCatalogs } from '../files/static-catalog.ts';
import { badRequest, HttpError, isStoreFailure } from '../http/http-error.ts';
import { decodeFormText, Parameters } from '../http/parameters.ts';
import { text, type Call, type Reply, type Route } from '../http/route.ts';

const MAX_FORM_BYTES = 64 * 2 ** 20;
const RICH_JSON = 'application/vnd.puppet.rich+json';

/** Puppet before 7.26 and 8.2 fails the request where it should retry, so it has to be kept waiting. */
export function canRetry(version: string | string[] | undefined): boolean {
  const [major = 0, minor = 0] = String(version).split('.').map(Number);
  return major > 8 || (major === 8 && minor >= 2) || (major === 7 && minor >= 26);
}

function factsIn(form: Parameters): string | undefined {
  const facts = form.get('facts');
  if (facts === undefined) return undefined;
  form.oneOf('facts_format', ['application/json', 'json', 'pson']);
  // Agents encode the facts once more than a form needs. Plain JSON is taken too, and keeps its `%` and `+`.
  return /^\s*\{/.test(facts) ? facts : decodeFormText(facts);
}

const emptyCatalog = (name: string, environment: string): string =>
  catalogToJson({
    name,
    environment,
    version: null,
    codeId: null,
    uuid: null,
    tags: [],
    classes: [],
    resources: [],
    edges: [],
  });

/** Words the failure as Puppet does, with the node's name. */
export const failedCompile =
  (node: string) =>
  (error: unknown): never => {
    if (!(error instanceof DiagnosticError) || isStoreFailure(error)) throw error;
    throw new HttpError(500, `${summarizeDiagnostic(error.diagnostic)} on node ${node}`);
  };

export function catalogRoutes(catalogs: Catalogs, statics: StaticCatalogs, serverName: string): Route[] {
  async function handle(call: Call): Promise<Reply> {
    const retryAfter = canRetry(call.headers['x-puppet-version']) ? catalogs.retryAfterSeconds() : undefined;
    if (retryAfter !== undefined) {
      return { ...text('The server is busy', 503), headers: { 'Retry-After': retryAfter, Connection: 'close' } };
    }
    const format = call.prefers(RICH_JSON, 'application/json');
    if (!format)
      throw new HttpError(406, `Catalogs are served as ${RICH_JSON} or application/json`, 'UNSUPPORTED_FORMAT');
    const form = new Parameters(`${call.query.encoded}&${call.body.toString()}`);
    call.authorizeWith(form);
    if (form.get('code_id')) throw badRequest('The server chooses the code_id, which cannot be asked for');
    const offered = (form.get('checksum_type') ?? '').split('.');
    const [checksumType] = offered.flatMap((name) => CHECKSUM_TYPES.filter((type) => type === name));

    const type = `${format}; charset=utf-8`;
    const headers = { 'X-Puppet-Compiler-Name': serverName };
    const request = {
      node: call.name,
      environment: form.environment(),
      facts: factsIn(form),
      transactionUuid: form.get('transaction_uuid'),
      jobId: form.get('job_uuid'),
      signal: call.signal,
    };
    // A client that `auth.conf` admits is not the node: its certificate does not count, and nothing is stored.
    if (call.caller!.name !== call.name) {
      return { type, headers, body: (await catalogs.requestOnBehalf(request).catch(failedCompile(call.name))).catalog };
    }

    const held = call.headers[HELD_HEADER]?.toString();
    const answer = await catalogs
      .request({
        ...request,
        extensions: call.caller!.extensions,
        held,
        checkEnvironment: form.get('check_environment') === 'true',
        wantsStatic: form.get('static_catalog') === 'true' && checksumType !== undefined,
      })
      .catch(failedCompile(call.name));
    if ('movedTo' in answer) return { type, headers, body: emptyCatalog(call.name, answer.movedTo) };
    if ('head' in answer) return { type, headers: { ...headers, [HELD_HEADER]: held! }, body: answer.head };
    if ('sourced' in answer) {
      const body = await statics.complete(answer, checksumType!, call.mayRead);
      return { type, headers, body: body.toString() };
    }
    if (call.acceptsGzip) return { type, headers: { ...headers, 'Content-Encoding': 'gzip' }, body: answer.gzipped };
    return { type, headers, body: await promisify(gunzip)(answer.gzipped) };
  }

  const path = '/puppet/v3/catalog/:name';
  return [
    { method: 'post', path, access: 'node', maxBodyBytes: MAX_FORM_BYTES, handle },
    { method: 'get', path, access: 'node', handle },
  ];
}
