/** PuppetDB's wire formats, as far as an import relies on them. */
import { Ajv, type ValidateFunction } from 'ajv';

export const FORMAT_VERSIONS = { replace_facts: 5, replace_catalog: 9, store_report: 8 };

export type EntryKind = 'facts' | 'catalogs' | 'reports';

export interface Heading {
  readonly certname: string;
  readonly environment?: string | null;
  readonly producer?: string | null;
  readonly producer_timestamp: string;
}

const text = { type: 'string' };
const time = { type: 'string', format: 'time' };
const maybe = (type: string, more = {}): object => ({ type: [type, 'null'], ...more });
const listOf = (items: object): object => ({ type: 'array', items });
const record = (required: object, optional = {}): object => ({
  type: 'object',
  required: Object.keys(required),
  properties: { ...required, ...optional },
});
const headed = (required: object, optional = {}): object =>
  record(
    { certname: { type: 'string', pattern: '^[^\\p{C}]{1,800}$' }, producer_timestamp: time, ...required },
    { environment: maybe('string'), producer: maybe('string'), ...optional },
  );
const name = { type: { type: 'string', pattern: '^[^\\p{C}\\[]{1,800}$' }, title: text };

const SCHEMAS: Record<EntryKind, object> = {
  facts: headed({ values: { type: 'object' } }),
  catalogs: headed(
    {
      resources: listOf(
        record(name, {
          tags: listOf(text),
          exported: { type: 'boolean' },
          file: maybe('string'),
          line: maybe('integer', { minimum: 0, maximum: Number.MAX_SAFE_INTEGER }),
          parameters: maybe('object'),
          kind: text,
          sensitive_parameters: listOf(text),
        }),
      ),
      edges: listOf(
        record({
          source: record(name),
          target: record(name),
          relationship: { enum: ['contains', 'before', 'required-by', 'notifies', 'subscription-of'] },
        }),
      ),
    },
    { version: maybe('string') },
  ),
  reports: headed(
    {
      start_time: time,
      end_time: time,
      resources: listOf(record({ resource_type: text, resource_title: text, events: listOf({ type: 'object' }) })),
    },
    {
      status: maybe('string'),
      logs: maybe('array'),
      metrics: maybe('array', { items: record({ category: text, name: text }) }),
    },
  ),
};

const ajv = new Ajv({
  meta: false,
  validateSchema: false,
  allowUnionTypes: true,
  formats: { time: (given: string) => !Number.isNaN(Date.parse(given)) },
});
const validators = new Map<EntryKind, ValidateFunction>();

function repeatedResource(resources: readonly { type: string; title: string }[]): string | undefined {
  const seen = new Set<string>();
  const references = resources.map(({ type, title }) => `${type}[${title}]`);
  return references.find((reference) => seen.size === seen.add(reference).size);
}

/** Throws an error that says what is wrong, and quotes no value. */
export function checkShape(kind: EntryKind, json: string): Heading {
  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch {
    throw new Error('it is not JSON');
  }
  if (!validators.has(kind)) validators.set(kind, ajv.compile(SCHEMAS[kind]));
  const validate = validators.get(kind)!;
  if (!validate(data)) throw new Error(`${validate.errors![0]!.instancePath || 'it'} ${validate.errors![0]!.message}`);
  const repeated = kind === 'catalogs' && repeatedResource((data as { resources: [] }).resources);
  if (repeated) throw new Error(`it has ${repeated} twice`);
  return data as Heading;
}
