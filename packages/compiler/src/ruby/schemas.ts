/** A module's Ruby resource type, as far as the compiler needs it. */
import { bundledSchemas, schemaFromRuby, type ResourceSchema, type RubyTypeDescription } from '@bunraku/catalog';
import type { Host } from '@bunraku/host';
import type { Environment } from '../loader/environment.ts';
import { rubyHostOf } from './host.ts';
import { rubyFilesOf } from './ruby-files.ts';
import { SchemaCache } from './schema-cache.ts';

const createCache = (environment: Environment): SchemaCache<RubyTypeDescription> => new SchemaCache(environment);

/** Undefined unless the text alone tells: each is named outright, and the title is the one namevar. */
function declaredAttributes(file: string, host: Host): readonly string[] | undefined {
  const code = host.readSource(file).text.replaceAll(/^\s*#.*/gm, '');
  const named = Array.from(
    code.matchAll(/\bnew(?:param|property)\b(?:[ (]+[:'"](\w+)['"]?[ ,)])?/g),
    ([, name]) => name,
  );
  if (named.includes(undefined) || /title_patterns|^ {0,4}(?:extend|instance_eval)\b/m.test(code)) return undefined;
  return [...(named as string[]), ...(/^\s*ensurable\b/m.test(code) ? ['ensure'] : [])];
}

/** A module's version of a type that comes with bunraku needs no Ruby, as long as it has no attribute that ours lacks. */
function bundledVersion(environment: Environment, name: string, file: string): ResourceSchema | undefined {
  const bundled = bundledSchemas.get(name);
  const declared = bundled?.namevars.length === 1 && environment.files.read(file, declaredAttributes);
  if (!declared || !declared.includes(bundled.namevars[0]!)) return undefined;
  if (!declared.every((attribute) => bundled.attributes.has(attribute))) return undefined;
  const attributes = [...bundled.attributes].filter(([it]) => it === 'provider' || declared.includes(it));
  return { ...bundled, attributes: new Map(attributes) };
}

export function findRubySchema(environment: Environment, name: string): ResourceSchema | undefined {
  const files = rubyFilesOf(environment);
  const file = files.findType(name);
  if (file === undefined) return undefined;
  const known = bundledVersion(environment, name, file);
  if (known) return known;
  const host = rubyHostOf(environment.files);
  const description = environment
    .shared(createCache)
    .fetch(file, () => host.callAbout(environment, file, 'describe_type', [name]) as [RubyTypeDescription, string[]]);
  const schema = schemaFromRuby(name, description, (title) =>
    host.callAbout(environment, file, 'parse_title', [name, title]),
  );
  const takesProviders = description[5];
  if (!takesProviders || schema.attributes.has('provider') || !files.hasProviders(name)) return schema;
  const provider = { kind: 'parameter', doc: 'Which provider manages the resource.' } as const;
  return { ...schema, attributes: new Map(schema.attributes).set('provider', provider) };
}
