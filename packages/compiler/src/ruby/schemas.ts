/** A module's Ruby resource type, as far as the compiler needs it. */
import type { AttributeSchema, ResourceSchema } from '@bunraku/catalog';
import { Regexp, stringify, type Hash } from '@bunraku/values';
import type { Environment } from '../loader/environment.ts';
import { rubyHostOf } from './host.ts';
import { rubyFilesOf } from './ruby-files.ts';
import { SchemaCache } from './schema-cache.ts';

/** A null source takes the whole title. */
type TitlePattern = readonly [source: string | null, attributes: readonly string[]];

/** What `Puppet::Type.description` gives. */
type Description = readonly [
  doc: string | null,
  attributes: readonly (readonly [name: string, kind: AttributeSchema['kind'], doc: string | null])[],
  namevars: readonly string[],
  isomorphic: boolean,
  /** Null when a pattern converts what it captures, which takes Ruby. */
  titlePatterns: readonly TitlePattern[] | null,
  takesProviders: boolean,
];

const createCache = (environment: Environment): SchemaCache<Description> => new SchemaCache(environment);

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

export function findRubySchema(environment: Environment, name: string): ResourceSchema | undefined {
  const files = rubyFilesOf(environment);
  const file = files.findType(name);
  if (file === undefined) return undefined;
  const host = rubyHostOf(environment.files);
  const [doc, listed, namevars, isomorphic, patterns, takesProviders] = environment
    .shared(createCache)
    .fetch(file, () => host.callAbout(environment, file, 'describe_type', [name]) as [Description, string[]]);

  const attributes = new Map<string, AttributeSchema>(
    listed.map(([attribute, kind, text]) => [attribute, { kind, doc: text ?? undefined }]),
  );
  if (takesProviders && !attributes.has('provider') && files.hasProviders(name)) {
    attributes.set('provider', { kind: 'parameter', doc: 'Which provider manages the resource.' });
  }
  const askRuby = (title: string): Map<string, string> | undefined => {
    const parts = host.callAbout(environment, file, 'parse_title', [name, title]) as Hash | null;
    if (!parts) return undefined;
    return new Map(
      [...parts].flatMap(([key, part]) => (part === null ? [] : [[key as string, stringify(part)] as const])),
    );
  };
  const parseTitle = patterns ? (title: string) => matchTitle(patterns, title) : askRuby;
  return { name, doc: doc ?? undefined, attributes, namevars, isomorphic, parseTitle };
}
