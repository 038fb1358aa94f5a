/** From the resources of a finished compile to the catalog that is sent. */
import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import {
  RELATIONSHIP_METAPARAMETERS,
  type CatalogEdge,
  type CatalogResource,
  type CollectedExport,
} from '@bunraku/catalog';
import {
  bytesAsBinary,
  bytesOf,
  CatalogEntryType,
  DataType,
  DiagnosticError,
  flatten,
  Hash,
  holdsBytes,
  isArray,
  MAX_INTEGER,
  MIN_INTEGER,
  problem,
  ResourceType,
  Sensitive,
  Sequence,
  toRichData,
  VALUE_LIMITS,
  type Value,
  RichValue,
  warningDiagnostic,
} from '@bunraku/values';
import { warnIfOctal } from '../hiera/octal-warning.ts';
import type { CompileResult } from '../request.ts';
import { Collector } from './collector.ts';
import type { Compilation } from './compilation.ts';
import { isReference, mapReferences, referenceText } from './references.ts';
import type { Resource, Setting } from './resource.ts';

const RELATIONSHIPS: ReadonlySet<string> = new Set(RELATIONSHIP_METAPARAMETERS);
/** Puppet sends any other untitled type as a reference with an empty title, such as `Notify[]`. */
const TYPES_WITHOUT_TEXT: ReadonlySet<string> = new Set(['CatalogEntry', 'Resource', 'Class']);
const NONE: readonly string[] = [];

const listsReference = (value: Value): boolean => (isArray(value) ? value.some(listsReference) : isReference(value));

/** Outside a hash, Puppet parses the empty title of such a reference, and no file has it. */
const listsBareFile = (value: Value): boolean =>
  isArray(value)
    ? value.some(listsBareFile)
    : value instanceof ResourceType && value.title === undefined && value.name === 'File';

function isWritable(type: DataType): boolean {
  try {
    toRichData(type);
    return true;
  } catch (error) {
    if (error instanceof DiagnosticError) return false;
    throw error;
  }
}

interface Tally {
  elements: number;
  holdsRubyObject?: boolean;
}

/** What exists only while manifests are evaluated, or is too large to be spelt out. */
function findTransient(value: Value, tally: Tally): string | undefined {
  if (++tally.elements > VALUE_LIMITS.elements)
    return `more than ${VALUE_LIMITS.elements.toLocaleString('en-US')} values`;
  if (typeof value === 'bigint' && (value > MAX_INTEGER || value < MIN_INTEGER))
    return 'an Integer of more than 64 bits';
  if (typeof value !== 'object' || value === null) return undefined;
  if (value instanceof CatalogEntryType && value.parameters.length === 0 && TYPES_WITHOUT_TEXT.has(value.name))
    return `the bare type ${value.name}`;
  if (value instanceof DataType && !isReference(value) && !isWritable(value))
    return `the type ${value.print(undefined)}`;
  if (value instanceof RichValue && value.losesItsType) tally.holdsRubyObject = true;
  if (value instanceof Sequence) return 'an Iterator';
  if (value instanceof Collector) return 'a collector';
  const items = isArray(value) ? value : value instanceof Hash ? value.values() : [];
  for (const item of items) {
    const found = findTransient(item, tally);
    if (found) return found;
  }
  return undefined;
}

function sentValue(name: string, value: Value): Value {
  if (!isArray(value)) return mapReferences(value, referenceText);
  if (RELATIONSHIPS.has(name))
    return mapReferences(
      flatten(value).filter((item) => item !== null),
      referenceText,
    );
  return mapReferences(listsReference(value) ? flatten(value) : value, referenceText);
}

function kindOf({ kind, type, span }: Resource): CatalogResource['kind'] {
  if (kind.schema) return 'compilable_type';
  if (kind.definition) return 'defined_type';
  return type === 'Class' && span ? 'class' : 'unknown';
}

/** Whether it is sent just as it is, which one quick look tells of most values. */
function isPlain(value: Value, tally: Tally): boolean {
  if (++tally.elements > VALUE_LIMITS.elements) return false;
  if (typeof value === 'string') return value.isWellFormed();
  if (typeof value !== 'object' || value === null) return typeof value !== 'bigint';
  if (isArray(value)) return value.every((item) => isPlain(item, tally));
  let plain = value instanceof Hash;
  if (plain) (value as Hash).forEach((item, key) => (plain &&= typeof key === 'string' && isPlain(item, tally)));
  return plain;
}

function sentParameter(resource: Resource, name: string, setting: Setting, compilation: Compilation): Value {
  const given = setting.value;
  if (typeof given === 'number' && name === 'mode') warnIfOctal(compilation, given);
  if (typeof given !== 'object' && typeof given !== 'bigint') return bytesAsBinary(given);
  if (given instanceof ResourceType && given.title !== undefined) return bytesAsBinary(referenceText(given));
  if (!RELATIONSHIPS.has(name) && isPlain(given, { elements: 0 })) return given;

  const value = given instanceof Sensitive ? given.value : given;
  const at = setting.span ?? resource.span;
  const holds = (what: string): string => `The parameter '${name}' of ${resource.toString()} holds ${what}`;
  const tally: Tally = { elements: 0 };
  const transient = findTransient(value, tally) ?? (listsBareFile(given) ? 'the bare type File' : undefined);
  if (transient) throw problem('bad-parameter', holds(`${transient}, which a catalog cannot carry`), { at });
  if (tally.holdsRubyObject) {
    const message = holds('a Ruby object, which becomes its text');
    compilation.warnOnce(message, warningDiagnostic('ruby-object', message, { at }));
  }
  // A reference inside a Sensitive travels as a type.
  return bytesAsBinary(value === given ? sentValue(name, value) : value);
}

function catalogResource(resource: Resource, compilation: Compilation): CatalogResource {
  const { kind, title, span, settings, givenTitle } = resource;
  if (holdsBytes(title) && !isUtf8(bytesOf(title))) {
    throw problem('bad-title', `The title of this ${resource.type} holds bytes that are not UTF-8`, { at: span });
  }
  const { namevar } = kind;
  const parameters = new Map<string, Value>();
  const isNamed = settings.has('name') || (namevar !== 'name' && settings.has(namevar));
  resource.titleParts?.forEach((part, name) => {
    // The title would be taken out again below.
    if (isNamed || name !== namevar || part !== givenTitle || !resource.scope) parameters.set(name, part);
  });
  if (!kind.schema && givenTitle !== title) parameters.set(namevar, title);
  let sensitive: string[] | undefined;
  settings.forEach((setting, written) => {
    const name = written === 'name' ? namevar : written;
    // Given both, Puppet sends `name`.
    if (name === namevar && written !== 'name' && (settings.get('name')?.value ?? null) !== null) return;
    if (setting.value instanceof Sensitive) (sensitive ??= []).push(written);
    const value = sentParameter(resource, name, setting, compilation);
    if (value !== null) parameters.set(name, value);
  });
  if (resource.scope && parameters.get(namevar) === givenTitle) parameters.delete(namevar);
  return {
    type: resource.type,
    title,
    tags: resource.tags(),
    file: span?.source.path,
    line: span?.source.lineAt(span.offset),
    exported: resource.exported,
    kind: kindOf(resource),
    parameters,
    sensitiveParameters: sensitive ?? NONE,
  };
}

export function catalogOf(compilation: Compilation, version: string | number): CompileResult {
  const resources: CatalogResource[] = [];
  const exports: CatalogResource[] = [];
  const collected: CollectedExport[] = [];
  const edges: CatalogEdge[] = [];
  for (const resource of compilation.resourceTable.all) {
    if (resource.virtual && !resource.exported) continue;
    const sent = catalogResource(resource, compilation);
    const { type, title, exporter } = resource;
    if (resource.exported) exports.push(sent);
    if (resource.virtual) continue;
    resources.push(sent);
    if (exporter !== undefined) collected.push({ exporter, type, title });
    for (const container of resource.containers) {
      if (!container.virtual) edges.push({ source: container.toString(), target: resource.toString() });
    }
  }
  const catalog = {
    name: compilation.node,
    environment: compilation.environment.name,
    version,
    codeId: null,
    uuid: randomUUID(),
    tags: compilation.catalogTags(),
    classes: compilation.classes(),
    resources,
    edges,
  };
  return { catalog, exports, collected };
}
