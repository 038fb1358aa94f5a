import { flatten } from '@bunraku/values';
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

function filesOf(resource: CatalogResource | undefined, read: SourceReader): SourceFiles {
  const source = resource?.parameters.get('source');
  const files = new Map<string, SourceFile>();
  // A defined type only hands its `source` on to the resource that uses it.
  if (!resource || source === undefined || resource.kind === 'defined_type' || resource.type === 'Class') return files;
  for (const url of flatten(source)) {
    const found = typeof url === 'string' ? read(url, depthOf(resource)) : undefined;
    for (const [name, file] of found ?? []) if (!files.has(name)) files.set(name, file);
    if (found && resource.parameters.get('sourceselect') !== 'all') break;
  }
  return files;
}

/** Differences in the files behind `source`, which change without any change to the catalog. */
export function compareSources(
  before: CatalogResource | undefined,
  after: CatalogResource,
  readBefore: SourceReader,
  readAfter: SourceReader,
  isSecret: (parameter: string) => boolean,
): ValueChange[] {
  const [older, newer] = [filesOf(before, readBefore), filesOf(after, readAfter)];
  if (older.size + newer.size === 0) return [];
  const hidden = isSecret('content') || isSecret('source');
  return [...new Set([...older.keys(), ...newer.keys()])].sort().flatMap((path): ValueChange[] => {
    const [from, to] = [older.get(path), newer.get(path)];
    if (from?.digest === to?.digest) return [];
    const name = path === '' ? 'source file' : `source file ${path}`;
    if (path === '' && !to) return [{ name, before: hidden ? undefined : from?.digest, after: 'not in the code' }];
    if (hidden) return [{ name, hidden }];
    const [fromText, toText] = [from ? from.text() : '', to ? to.text() : ''];
    if (fromText === undefined || toText === undefined || fromText === toText) {
      return [{ name, before: from?.digest, after: to?.digest }];
    }
    return [{ name, patch: unifiedPatch(fromText, toText) }];
  });
}
