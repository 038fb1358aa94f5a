import {
  Hash,
  isArray,
  parseJson,
  problem,
  Source,
  strictEquals,
  stringify,
  toJson,
  type Value,
} from '@bunraku/values';

export const FORMATS = ['plain', 'yaml', 'json', 'json-array', 'json-pretty', 'json-array-pretty'] as const;

export interface Piece {
  readonly name: string;
  readonly order: string;
  readonly content: Buffer;
}

export interface Layout {
  readonly order: 'numeric' | 'alpha';
  readonly format: (typeof FORMATS)[number];
  readonly ensureNewline: boolean;
  /** Whether the first of two values for one key wins; otherwise they are an error. */
  readonly force: boolean;
}

const NEWLINE = Buffer.from('\n');

const byBytes = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** Numbers go by size, and before words. */
function byNumber(a: string, b: string): number {
  const [aIsNumber, bIsNumber] = [/^\d+$/.test(a), /^\d+$/.test(b)];
  if (aIsNumber && bIsNumber) return Number(BigInt(a) - BigInt(b));
  return Number(bIsNumber) - Number(aIsNumber) || byBytes(a, b);
}

const isEmpty = (value: Value): boolean =>
  value === null || (isArray(value) && value.length === 0) || (value instanceof Hash && value.size === 0);

function mergeValues(first: Value, second: Value, force: boolean, key: Value): Value {
  if (isArray(first) && isArray(second)) {
    return [...new Hash([...first, ...second].map((item) => [item, true])).keys()];
  }
  if (first instanceof Hash && second instanceof Hash) {
    const merged = first.copy();
    for (const [name, value] of second) {
      const earlier = first.get(name);
      merged.set(name, earlier === undefined ? value : mergeValues(earlier, value, force, name));
    }
    return merged;
  }
  if (key === null) throw problem('unmergeable-fragments', 'Only hashes, or only arrays, can be merged');
  if (force || strictEquals(first, second)) return first;
  // The values may be secrets, so only the key is named.
  throw problem('conflicting-fragments', `Duplicate key '${stringify(key)}' found with different values`, {
    hint: 'Set force => true to keep the first.',
  });
}

function mergeDocuments(documents: readonly Value[], force: boolean): Value {
  const [first = Hash.EMPTY, ...rest] = documents.filter((document) => !isEmpty(document));
  return rest.reduce((merged: Value, document) => mergeValues(merged, document, force, null), first);
}

export async function assemble(pieces: readonly Piece[], layout: Layout): Promise<Buffer> {
  const { format, force } = layout;
  const compare = layout.order === 'numeric' ? byNumber : byBytes;
  const sorted = pieces.toSorted((a, b) => compare(a.order, b.order) || compare(a.name, b.name));
  if (format === 'plain') {
    return Buffer.concat(
      sorted.flatMap(({ content }) =>
        layout.ensureNewline && content.at(-1) !== NEWLINE[0] ? [content, NEWLINE] : [content],
      ),
    );
  }
  const sources = sorted.map(({ name, content }) => new Source(`Concat_fragment[${name}]`, content.toString()));
  if (format === 'yaml') {
    const { parseYaml, toYaml } = await import('@bunraku/values/yaml');
    return Buffer.from(
      toYaml(
        mergeDocuments(
          sources.map((source) => parseYaml(source)),
          force,
        ),
      ),
    );
  }
  const documents = sources.map((source) => parseJson(source));
  const data = format.includes('array') ? documents : mergeDocuments(documents, force);
  return Buffer.from(toJson(data, { pretty: format.endsWith('pretty') }));
}
