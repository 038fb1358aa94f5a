// For catalogs that come from outside the process. It has its own entry because loading ajv takes time.
import { fromRichData, messageOf, parseJson, problem, type Hash, type Source, type Value } from '@bunraku/values';
import { Ajv, type ValidateFunction } from 'ajv';
import type { Catalog, CatalogEdge, CatalogResource, ResourceKind } from './catalog.ts';
import { CATALOG_FORMAT } from './write-json.ts';

interface WireResource {
  type: string;
  title: string;
  tags?: string[];
  file?: string | null;
  line?: number | null;
  exported?: boolean;
  kind?: ResourceKind;
  sensitive_parameters?: string[];
}

interface WireCatalog {
  name: string;
  environment?: string;
  version?: string | number | null;
  code_id?: string | null;
  catalog_uuid?: string | null;
  tags?: string[];
  classes?: string[];
  resources: WireResource[];
  edges?: CatalogEdge[];
}

const text = { type: 'string' };
const optionalText = { type: ['string', 'null'] };
const listOf = (items: object): object => ({ type: 'array', items });
const record = (required: string[], properties: object): object => ({ type: 'object', required, properties });

const catalogSchema = (): object =>
  record(['name', 'resources'], {
    name: text,
    environment: text,
    version: { type: ['string', 'number', 'null'] },
    code_id: optionalText,
    catalog_uuid: optionalText,
    catalog_format: { enum: [1, CATALOG_FORMAT] },
    tags: listOf(text),
    classes: listOf(text),
    edges: listOf(record(['source', 'target'], { source: text, target: text })),
    resources: listOf(
      record(['type', 'title'], {
        type: { type: 'string', pattern: '^\\w+(::\\w+)*$' },
        title: text,
        tags: listOf(text),
        file: optionalText,
        line: { type: ['integer', 'null'] },
        exported: { type: 'boolean' },
        kind: { enum: ['compilable_type', 'defined_type', 'class', 'unknown'] },
        parameters: { type: 'object' },
        sensitive_parameters: listOf(text),
      }),
    ),
  });

let validate: ValidateFunction<WireCatalog> | undefined;

function checkShape(source: Source): WireCatalog {
  validate ??= new Ajv({ meta: false, validateSchema: false, allowUnionTypes: true }).compile<WireCatalog>(
    catalogSchema(),
  );
  const data: unknown = JSON.parse(source.text);
  if (validate(data)) return data;
  const { instancePath, message } = validate.errors![0]!;
  const format = (data as { catalog_format?: unknown } | null)?.catalog_format;
  const reason =
    typeof format === 'number' && format > CATALOG_FORMAT
      ? `it has catalog_format ${format}, and this bunraku knows ${CATALOG_FORMAT}`
      : `${instancePath || 'the document'} ${message}`;
  throw problem('invalid-catalog', `Not a valid catalog: ${reason}`, {
    at: source.path === undefined ? undefined : { file: source.path },
  });
}

function readResource(wire: WireResource, exact: Hash): CatalogResource {
  const parameters = new Map<string, Value>();
  for (const [name, value] of (exact.get('parameters') as Hash | undefined) ?? []) {
    try {
      parameters.set(name as string, fromRichData(value));
    } catch (error) {
      const where = `parameter '${name as string}' of ${wire.type}[${wire.title}]`;
      throw problem('invalid-catalog', `Cannot read ${where}: ${messageOf(error)}`);
    }
  }
  return {
    type: wire.type,
    title: wire.title,
    tags: wire.tags ?? [],
    file: wire.file ?? undefined,
    line: wire.line ?? undefined,
    exported: wire.exported ?? false,
    kind: wire.kind ?? 'unknown',
    parameters,
    sensitiveParameters: wire.sensitive_parameters ?? [],
  };
}

/** Reads Puppet's rich JSON. Throws a diagnostic for anything that is not a catalog. */
export function catalogFromJson(source: Source): Catalog {
  // Parameters need the exact parser, which keeps `1.0` and large integers; ajv needs plain objects.
  const exact = parseJson(source) as Hash;
  const wire = checkShape(source);
  const exactResources = exact.get('resources') as readonly Hash[];
  return {
    name: wire.name,
    environment: wire.environment ?? 'production',
    version: wire.version ?? null,
    codeId: wire.code_id ?? null,
    uuid: wire.catalog_uuid ?? null,
    tags: wire.tags ?? [],
    classes: wire.classes ?? [],
    resources: wire.resources.map((resource, index) => readResource(resource, exactResources[index]!)),
    edges: wire.edges ?? [],
  };
}
