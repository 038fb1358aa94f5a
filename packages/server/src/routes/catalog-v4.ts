/** The catalog of any node, for tools that compare catalogs. */
import { checkCertname } from '@bunraku/pki';
import type { Catalogs, OnBehalfRequest } from '@bunraku/site/serving';
import { Hash, LOG_LEVELS, parseJson, Source, stringify, toJson, type LogEntry, type Value } from '@bunraku/values';
import type { Environments } from '../environments.ts';
import { badRequest, blamingClient } from '../http/http-error.ts';
import { Parameters } from '../http/parameters.ts';
import { jsonText, textBody, type Call, type Route } from '../http/route.ts';
import { failedCompile } from './catalog.ts';

const MAX_BODY_BYTES = 16 * 2 ** 20;

const KINDS = {
  text: (value: Value) => typeof value === 'string',
  'true or false': (value: Value) => typeof value === 'boolean',
  'an object': (value: Value) => value instanceof Hash,
};

/** By key; one that ends in `?` may be left out. */
type Shape = Readonly<Record<string, keyof typeof KINDS>>;

const REQUEST: Shape = {
  certname: 'text',
  environment: 'text',
  persistence: 'an object',
  'facts?': 'an object',
  'trusted_facts?': 'an object',
  'transaction_uuid?': 'text',
  'job_id?': 'text',
  'options?': 'an object',
};
const PERSISTENCE: Shape = { facts: 'true or false', catalog: 'true or false' };
const OPTIONS: Shape = {
  'capture_logs?': 'true or false',
  'log_level?': 'text',
  'prefer_requested_environment?': 'true or false',
};

function shaped(value: Value, shape: Shape, what: string): Hash {
  if (!(value instanceof Hash)) throw badRequest(`${what} must be an object`);
  for (const key of Array.from(value.keys(), (each) => stringify(each))) {
    if (!Object.hasOwn(shape, key) && !Object.hasOwn(shape, `${key}?`))
      throw badRequest(`${what} cannot have '${key}'`);
  }
  for (const [entry, kind] of Object.entries(shape)) {
    const key = entry.replace('?', '');
    const given = value.get(key) ?? null;
    if (!KINDS[kind](given) && !(given === null && key !== entry)) throw badRequest(`${what} needs ${key}, as ${kind}`);
  }
  return value;
}

function valuesIn(body: Hash, key: string): Hash | undefined {
  const given = body.get(key);
  return given ? (shaped(given, { values: 'an object' }, key).get('values') as Hash) : undefined;
}

function parseBody(call: Call): Value {
  const text = textBody(call);
  try {
    return parseJson(new Source(undefined, text));
  } catch {
    // The parser's message quotes the text, which may hold a secret.
    throw badRequest('The body is not JSON');
  }
}

function requestOf(body: Hash, options: Hash, call: Call): OnBehalfRequest {
  const node = body.get('certname') as string;
  const persistence = shaped(body.get('persistence')!, PERSISTENCE, 'persistence');
  const values = valuesIn(body, 'facts');
  // Facts that were read from PuppetDB have the trusted ones among them.
  const trusted = valuesIn(body, 'trusted_facts') ?? values?.get('trusted');
  return {
    node,
    environment: body.get('environment') as string,
    facts: values && toJson(Hash.of({ name: node, values })),
    claimedTrust: trusted instanceof Hash ? toJson(trusted) : undefined,
    insistsOnEnvironment: options.get('prefer_requested_environment') === true,
    stores: { facts: persistence.get('facts') === true, catalog: persistence.get('catalog') === true },
    transactionUuid: (body.get('transaction_uuid') ?? undefined) as string | undefined,
    jobId: (body.get('job_id') ?? undefined) as string | undefined,
    wantsDebug: options.get('log_level') === 'debug',
    withExports: true,
    signal: call.signal,
  };
}

function logToWire({ level, message, source = 'Puppet', diagnostic }: LogEntry): object {
  const { file = null, line = null } = diagnostic?.place ?? {};
  return { level, message, source, tags: [level], time: new Date().toISOString(), file, line };
}

export const catalogV4Route = (catalogs: Catalogs, environments: Environments): Route => ({
  method: 'post',
  path: '/puppet/v4/catalog',
  access: 'administrator',
  stock: 'closes',
  maxBodyBytes: MAX_BODY_BYTES,
  async handle(call) {
    const body = shaped(parseBody(call), REQUEST, 'The request');
    const options = shaped(body.get('options') ?? Hash.EMPTY, OPTIONS, 'options');
    const request = requestOf(body, options, call);
    const { node } = request;
    const named = { environment: request.environment, log_level: stringify(options.get('log_level') ?? '') };
    const parameters = new Parameters(new URLSearchParams(named).toString());
    const least = LOG_LEVELS.indexOf(parameters.oneOf('log_level', ['info', 'debug', 'warning', 'err']));
    await blamingClient('all', () => checkCertname(node));
    await environments.requested(parameters.environment(), node);

    const { catalog, logs } = await catalogs.requestOnBehalf(request).catch(failedCompile(node));
    const shown = logs.filter(({ level }) => LOG_LEVELS.indexOf(level) >= least).map(logToWire);
    return jsonText(`{"catalog":${catalog}${options.get('capture_logs') ? `,"logs":${JSON.stringify(shown)}` : ''}}`);
  },
});
