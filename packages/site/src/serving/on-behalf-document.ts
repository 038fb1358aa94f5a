/** Reads the JSON with which a tool asks for any node's catalog. It holds facts, so this is a worker's job. */
import { Hash, parseJson, problem, Source, stringify, toJson, type Value } from '@bunraku/values';
import type { OnBehalfDocument } from './requests.ts';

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

const malformed = (message: string): Error => problem('bad-catalog-request', message);

function shaped(value: Value, shape: Shape, what: string): Hash {
  if (!(value instanceof Hash)) throw malformed(`${what} must be an object`);
  for (const key of Array.from(value.keys(), (each) => stringify(each))) {
    if (!Object.hasOwn(shape, key) && !Object.hasOwn(shape, `${key}?`)) throw malformed(`${what} cannot have '${key}'`);
  }
  for (const [entry, kind] of Object.entries(shape)) {
    const key = entry.replace('?', '');
    const given = value.get(key) ?? null;
    if (!KINDS[kind](given) && !(given === null && key !== entry)) throw malformed(`${what} needs ${key}, as ${kind}`);
  }
  return value;
}

function valuesIn(body: Hash, key: string): Hash | undefined {
  const given = body.get(key);
  return given ? (shaped(given, { values: 'an object' }, key).get('values') as Hash) : undefined;
}

function parse(text: string): Value {
  try {
    return parseJson(new Source(undefined, text));
  } catch {
    // The parser's message quotes the text, which may hold a secret.
    throw malformed('The body is not JSON');
  }
}

export function readOnBehalfDocument(text: string): OnBehalfDocument {
  const body = shaped(parse(text), REQUEST, 'The request');
  const options = shaped(body.get('options') ?? Hash.EMPTY, OPTIONS, 'options');
  const persistence = shaped(body.get('persistence')!, PERSISTENCE, 'persistence');
  const node = body.get('certname') as string;
  const values = valuesIn(body, 'facts');
  // Facts that were read from PuppetDB have the trusted ones among them.
  const trusted = valuesIn(body, 'trusted_facts') ?? values?.get('trusted');
  return {
    request: {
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
    },
    capturesLogs: options.get('capture_logs') === true,
    logLevel: stringify(options.get('log_level') ?? ''),
  };
}
