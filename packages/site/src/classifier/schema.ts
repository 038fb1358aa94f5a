import { Ajv, type ErrorObject, type SchemaObject, type ValidateFunction } from 'ajv';
import { didYouMean, Float, Hash, isArray, problem, stringify, type Value } from '@bunraku/values';

// Each `description` finishes the sentence "… must be".
const CLASS_NAME = { description: 'a class name', type: 'string', pattern: '^(::)?[A-Za-z]\\w*(::[A-Za-z]\\w*)*$' };
// Perl and PHP write an empty hash as `[]`.
const PARAMETERS = { description: 'a hash of parameters', type: ['object', 'null', 'array'], maxItems: 0 };

const ENTRY = {
  environment: { description: 'the name of an environment', type: ['string', 'null'], pattern: '^\\w+$' },
  classes: {
    description: 'a list of class names, or a hash from class names to parameters',
    type: ['array', 'object', 'string', 'null'],
    pattern: CLASS_NAME.pattern,
    items: CLASS_NAME,
    propertyNames: CLASS_NAME,
    additionalProperties: PARAMETERS,
  },
  parameters: PARAMETERS,
};

const DOCUMENT = { description: 'a hash with environment, classes or parameters', type: 'object', properties: ENTRY };

const SCALAR = { description: 'a string, a number or a boolean', type: ['string', 'number', 'boolean'] };
const PATTERNS = {
  description: 'a value, a pattern, or a list of them',
  type: [...SCALAR.type, 'array'],
  items: SCALAR,
};

const MATCH = {
  description: 'a hash with name or facts',
  type: 'object',
  properties: {
    name: PATTERNS,
    facts: { description: 'a hash from facts to patterns', type: 'object', additionalProperties: PATTERNS },
  },
  additionalProperties: false,
};

const GROUP = {
  description: 'a hash that describes a group',
  type: 'object',
  properties: { name: SCALAR, match: MATCH, ...ENTRY },
  additionalProperties: false,
};

const SCHEMAS = {
  /** What a program answers. Puppet lets it add keys of its own. */
  reply: DOCUMENT,
  entry: { ...DOCUMENT, additionalProperties: false },
  file: { ...DOCUMENT, properties: { ...ENTRY, groups: { description: 'a list', type: 'array', items: GROUP } } },
} satisfies Record<string, SchemaObject>;

export type DocumentKind = keyof typeof SCHEMAS;

/** No schema looks deeper, and cutting there keeps a value that YAML aliases repeat from being copied. */
const SCHEMA_DEPTH = 6;

function outline(value: Value, depth: number): unknown {
  if (value instanceof Float) return value.value;
  if (typeof value === 'bigint') return Number(value);
  if (isArray(value)) return depth === 0 ? [] : value.map((item) => outline(item, depth - 1));
  if (!(value instanceof Hash)) return typeof value === 'object' && value !== null ? stringify(value) : value;
  const entries = depth === 0 ? [] : [...value];
  return Object.fromEntries(
    entries.map(([key, item]) => [typeof key === 'string' ? key : `<${stringify(key)}>`, outline(item, depth - 1)]),
  );
}

function explain({ instancePath, keyword, params, parentSchema, propertyName, data }: ErrorObject): [string, string?] {
  const where = instancePath === '' ? 'the document' : instancePath.slice(1);
  if (keyword === 'additionalProperties') {
    const key = String(params.additionalProperty);
    const known = Object.keys(parentSchema?.properties as object);
    return [`${where} has the unknown key '${key}'`, didYouMean(key, known) ?? `The keys are ${known.join(', ')}.`];
  }
  const expected = String(parentSchema?.description);
  if (keyword === 'pattern') return [`'${propertyName ?? String(data)}' in ${where} is not ${expected}`];
  return [`${where} must be ${expected}`];
}

const validators = new Map<DocumentKind, ValidateFunction>();

/** `origin` names who gave the value, as in "The classifier /usr/bin/enc". */
export function checkDocument(value: Value, kind: DocumentKind, origin: string): asserts value is Hash {
  if (!validators.has(kind)) {
    const ajv = new Ajv({ meta: false, validateSchema: false, allowUnionTypes: true, verbose: true });
    validators.set(kind, ajv.compile(SCHEMAS[kind]));
  }
  const validate = validators.get(kind)!;
  if (validate(outline(value, SCHEMA_DEPTH))) return;
  const [reason, hint] = explain(validate.errors![0]!);
  throw problem('bad-classification', `${origin} gave an invalid classification: ${reason}`, { hint });
}
