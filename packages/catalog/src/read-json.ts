// For catalogs that come from outside the process.
import { Float, fromRichData, Hash, isArray, isInteger, messageOf, parseJson, problem } from '@bunraku/values';
import type { Source, Value } from '@bunraku/values';
import type { Catalog, CatalogResource, ResourceKind } from './catalog.ts';
import { CATALOG_FORMAT } from './write-json.ts';

const KINDS: readonly string[] = ['compilable_type', 'defined_type', 'class', 'unknown'] satisfies ResourceKind[];
const TYPE_NAME = /^\w+(::\w+)*$/;

/** What a field may hold. `name` completes "must be …". */
interface Shape<Held extends Value> {
  readonly name: string;
  fits(value: Value): value is Held;
}

const shape = <Held extends Value>(name: string, fits: (value: Value) => boolean): Shape<Held> =>
  ({ name, fits }) as Shape<Held>;
const isText = (value: Value): boolean => typeof value === 'string';

const TEXT = shape<string>('a string', isText);
const TEXT_OR_NULL = shape<string | null>('a string or null', (value) => value === null || isText(value));
const TEXTS = shape<string[]>('an array of strings', (value) => isArray(value) && value.every(isText));
const LIST = shape<readonly Value[]>('an array', isArray);
const OBJECT = shape<Hash>('an object', (value) => value instanceof Hash);
const BOOLEAN = shape<boolean>('a boolean', (value) => typeof value === 'boolean');
const LINE = shape<number | null>('an integer or null', (value) => value === null || typeof value === 'number');
const TYPE = shape<string>("a type's name", (value) => typeof value === 'string' && TYPE_NAME.test(value));
const KIND = shape<ResourceKind>(`one of ${KINDS.join(', ')}`, (value) => KINDS.includes(value as string));
const FORMAT = shape<number>(`1 or ${CATALOG_FORMAT}`, (value) => value === 1 || value === CATALOG_FORMAT);
const VERSION = shape<string | number | bigint | Float | null>(
  'a string, a number or null',
  (value) => value === null || isText(value) || isInteger(value) || value instanceof Float,
);

/** One object of the document, whose fields are checked as they are read. */
class Fields {
  private readonly hash: Hash;

  constructor(
    value: Value,
    private readonly source: Source,
    /** As a JSON pointer. */
    private readonly pointer = '',
  ) {
    this.hash = OBJECT.fits(value) ? value : this.refuse(`${pointer || 'the document'} must be an object`);
  }

  optional<Held extends Value>(key: string, wanted: Shape<Held>): Held | undefined {
    const value = this.hash.get(key);
    if (value === undefined || wanted.fits(value)) return value;
    return this.refuse(`${this.pointer}/${key} must be ${wanted.name}`);
  }

  required<Held extends Value>(key: string, wanted: Shape<Held>): Held {
    return this.optional(key, wanted) ?? this.refuse(`${this.pointer || 'the document'} must have '${key}'`);
  }

  each<Item>(key: string, items: readonly Value[], read: (fields: Fields) => Item): Item[] {
    return items.map((item, index) => read(new Fields(item, this.source, `${this.pointer}/${key}/${index}`)));
  }

  refuse(reason: string): never {
    const { path } = this.source;
    throw problem('invalid-catalog', `Not a valid catalog: ${reason}`, {
      at: path === undefined ? undefined : { file: path },
    });
  }
}

function readResource(fields: Fields): CatalogResource {
  const [type, title] = [fields.required('type', TYPE), fields.required('title', TEXT)];
  const parameters = new Map<string, Value>();
  fields.optional('parameters', OBJECT)?.forEach((value, name) => {
    try {
      parameters.set(name as string, fromRichData(value));
    } catch (error) {
      const where = `parameter '${name as string}' of ${type}[${title}]`;
      throw problem('invalid-catalog', `Cannot read ${where}: ${messageOf(error)}`);
    }
  });
  return {
    type,
    title,
    tags: fields.optional('tags', TEXTS) ?? [],
    file: fields.optional('file', TEXT_OR_NULL) ?? undefined,
    line: fields.optional('line', LINE) ?? undefined,
    exported: fields.optional('exported', BOOLEAN) ?? false,
    kind: fields.optional('kind', KIND) ?? 'unknown',
    parameters,
    sensitiveParameters: fields.optional('sensitive_parameters', TEXTS) ?? [],
  };
}

/** Reads Puppet's rich JSON. Throws a diagnostic for anything that is not a catalog. */
export function catalogFromJson(source: Source): Catalog {
  const document = parseJson(source);
  const fields = new Fields(document, source);
  const format = (document as Hash).get('catalog_format');
  if (typeof format === 'number' && format > CATALOG_FORMAT) {
    fields.refuse(`it has catalog_format ${format}, and this bunraku knows ${CATALOG_FORMAT}`);
  }
  fields.optional('catalog_format', FORMAT);
  const version = fields.optional('version', VERSION) ?? null;
  return {
    name: fields.required('name', TEXT),
    environment: fields.optional('environment', TEXT) ?? 'production',
    version: version instanceof Float ? version.value : typeof version === 'bigint' ? Number(version) : version,
    codeId: fields.optional('code_id', TEXT_OR_NULL) ?? null,
    uuid: fields.optional('catalog_uuid', TEXT_OR_NULL) ?? null,
    tags: fields.optional('tags', TEXTS) ?? [],
    classes: fields.optional('classes', TEXTS) ?? [],
    resources: fields.each('resources', fields.required('resources', LIST), readResource),
    edges: fields.each('edges', fields.optional('edges', LIST) ?? [], (edge) => ({
      source: edge.required('source', TEXT),
      target: edge.required('target', TEXT),
    })),
  };
}
