import { flatten, isArray, type Value } from '@bunraku/values';
import type { CatalogResource } from '@bunraku/catalog';
import type { ValueChange } from './changes.ts';
import { unifiedPatch } from './values.ts';

export interface SourceFile {
  /** Equal for equal content, and fit to be shown. */
  readonly digest: string;
  /** Undefined for what is not text, or too large to show. */
  text(): string | undefined;
}

/** By path below the URL; a single file has the empty path. */
export type SourceFiles = ReadonlyMap<string, SourceFile>;

/** What a `source` URL names, down to `depth` levels of folders. Undefined if the code holds no such thing. */
export type SourceReader = (url: string, depth: number) => SourceFiles | undefined;

function depthOf({ parameters }: CatalogResource): number {
  if (![true, 'true', 'remote'].includes(parameters.get('recurse') as string)) return 0;
  const limit = Number(parameters.get('recurselimit') ?? Infinity);
  return Number.isNaN(limit) ? Infinity : limit;
}

function filesOf(resource: CatalogResource | undefined, parameter: string, read: SourceReader): SourceFiles {
  const source = resource?.parameters.get(parameter);
  const files = new Map<string, SourceFile>();
  // A defined type only hands its `source` on to the resource that uses it.
  if (!resource || source === undefined || resource.kind === 'defined_type' || resource.type === 'Class') return files;
  // What another type does with a folder, or with several URLs, is not known.
  const isFile = resource.type === 'File';
  for (const url of flatten(source)) {
    const found = typeof url === 'string' ? read(url, isFile ? depthOf(resource) : Infinity) : undefined;
    for (const [name, file] of found ?? []) {
      if (!files.has(name)) files.set(name, file);
      else if (!isFile) files.set(`${url as string}${name && `/${name}`}`, file);
    }
    if (found && isFile && resource.parameters.get('sourceselect') !== 'all') break;
  }
  return files;
}

function compareBehind(
  parameter: string,
  before: CatalogResource | undefined,
  after: CatalogResource,
  readBefore: SourceReader,
  readAfter: SourceReader,
  isSecret: (parameter: string) => boolean,
): ValueChange[] {
  const [older, newer] = [filesOf(before, parameter, readBefore), filesOf(after, parameter, readAfter)];
  return [...new Set([...older.keys(), ...newer.keys()])].sort().flatMap((path): ValueChange[] => {
    const [from, to] = [older.get(path), newer.get(path)];
    if (from?.digest === to?.digest) return [];
    // Other parameters fetch such things as keys.
    const hidden = isSecret('content') || isSecret(parameter) || parameter !== 'source';
    const name = path === '' ? `${parameter} file` : `${parameter} file ${path}`;
    if (path === '' && !to) return [{ name, before: hidden ? undefined : from?.digest, after: 'not in the code' }];
    if (hidden) return [{ name, hidden }];
    const [fromText, toText] = [from ? from.text() : '', to ? to.text() : ''];
    if (fromText === undefined || toText === undefined || fromText === toText) {
      return [{ name, before: from?.digest, after: to?.digest }];
    }
    return [{ name, patch: unifiedPatch(fromText, toText) }];
  });
}

const isServed = (value: Value): boolean =>
  typeof value === 'string' ? value.startsWith('puppet://') : isArray(value) && value.some(isServed);

/** Differences in the files behind `source` and other `puppet:` URLs, which change without any change to the catalog. */
export function compareSources(
  before: CatalogResource | undefined,
  after: CatalogResource,
  readBefore: SourceReader,
  readAfter: SourceReader,
  isSecret: (parameter: string) => boolean,
): ValueChange[] {
  const parameters = after.parameters.has('source') || before?.parameters.has('source') ? ['source'] : [];
  after.parameters.forEach((value, name) => {
    if (name !== 'source' && isServed(value)) parameters.push(name);
  });
  return parameters.flatMap((name) => compareBehind(name, before, after, readBefore, readAfter, isSecret));
}
