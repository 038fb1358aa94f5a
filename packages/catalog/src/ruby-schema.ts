// Schemas on their way to and from Ruby, where `puppet_shim/types` is the other end.
import { Regexp, stringify, type Hash, type Value } from '@bunraku/values';
import type { AttributeSchema, ResourceSchema } from './resource-schema.ts';
import { builtinSchemas, nativeSchema } from './schemas/index.ts';

/** A null source takes the whole title. */
type TitlePattern = readonly [source: string | null, attributes: readonly string[]];

export type RubyTypeDescription = readonly [
  doc: string | null,
  attributes: readonly (readonly [name: string, kind: AttributeSchema['kind'], doc: string | null])[],
  namevars: readonly string[],
  isomorphic: boolean,
  /** Null when a pattern converts what it captures, which takes Ruby. */
  titlePatterns: readonly TitlePattern[] | null,
  takesProviders: boolean,
];

function matchTitle(patterns: readonly TitlePattern[], title: string): Map<string, string> | undefined {
  for (const [source, attributes] of patterns) {
    const captures = source === null ? [title] : Regexp.of(source).match(title)?.slice(1);
    if (!captures) continue;
    const parts = new Map<string, string>();
    for (const [index, name] of attributes.entries())
      if (captures[index] !== undefined) parts.set(name, captures[index]);
    return parts;
  }
  return undefined;
}

function partsIn(parts: Value): Map<string, string> | undefined {
  if (parts === null) return undefined;
  return new Map(
    [...(parts as Hash)].flatMap(([key, part]) => (part === null ? [] : [[key as string, stringify(part)]])),
  );
}

/** `parseInRuby` gives a title's parts as a hash, or null. */
export function schemaFromRuby(
  name: string,
  [doc, listed, namevars, isomorphic, patterns]: RubyTypeDescription,
  parseInRuby: (title: string) => Value,
): ResourceSchema {
  return {
    name,
    doc: doc ?? undefined,
    attributes: new Map(listed.map(([attribute, kind, text]) => [attribute, { kind, doc: text ?? undefined }])),
    namevars,
    isomorphic,
    parseTitle: (title) => (patterns ? matchTitle(patterns, title) : partsIn(parseInRuby(title))),
  };
}

/** Null for a type that does not come with bunraku. The last item says that no module can replace it. */
export function describeNativeType(name: string): Value {
  const schema = nativeSchema(name);
  if (!schema) return null;
  const attributes = Array.from(schema.attributes, ([attribute, { kind }]) => [attribute, kind]);
  return [attributes, schema.namevars, builtinSchemas.has(name), schema.isomorphic];
}
