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
import { parseTitle } from './resource-table.ts';
import type { Resource } from './resource.ts';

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

function catalogResource(resource: Resource, compilation: Compilation): CatalogResource {
  const { kind, title, span } = resource;
  if (holdsBytes(title) && !isUtf8(bytesOf(title))) {
    throw problem('bad-title', `The title of this ${resource.type} holds bytes that are not UTF-8`, { at: span });
  }
  const { namevar } = kind;
  const parameters = new Map<string, Value>(parseTitle(kind, title));
  if (!kind.schema && resource.givenTitle !== title) parameters.set(namevar, title);
  let sensitive: string[] | undefined;
  for (const [written, setting] of resource.settings) {
    const name = written === 'name' ? namevar : written;
    // Given both, Puppet sends `name`.
    if (name === namevar && written !== 'name' && (resource.settings.get('name')?.value ?? null) !== null) continue;
    let { value } = setting;
    if (typeof value === 'object' || typeof value === 'bigint') {
      if (value instanceof Sensitive) {
        (sensitive ??= []).push(written);
        value = value.value;
      }
      if (value === null) continue;
      const tally: Tally = { elements: 0 };
      const transient =
        findTransient(value, tally) ?? (listsBareFile(setting.value) ? 'the bare type File' : undefined);
      if (transient) {
        throw problem(
          'bad-parameter',
          `The parameter '${name}' of ${resource.toString()} holds ${transient}, which a catalog cannot carry`,
          {
            at: setting.span ?? span,
          },
        );
      }
      if (tally.holdsRubyObject) {
        const message = `The parameter '${name}' of ${resource.toString()} holds a Ruby object, which becomes its text`;
        compilation.warnOnce(message, warningDiagnostic('ruby-object', message, { at: setting.span ?? span }));
      }
      // A reference inside a Sensitive travels as a type.
      if (value === setting.value) value = sentValue(name, value);
    } else if (name === 'mode' && typeof value === 'number') {
      warnIfOctal(compilation, value);
    }
    parameters.set(name, bytesAsBinary(value));
  }
  if (resource.scope && parameters.get(namevar) === resource.givenTitle) parameters.delete(namevar);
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
