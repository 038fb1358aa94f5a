import { flatten, type Value } from '@bunraku/values';
import type { CatalogResource } from '../catalog.ts';
import type { AttributeSchema, Autorequire, ResourceSchema } from '../resource-schema.ts';

export const property = (doc: string): AttributeSchema => ({ kind: 'property', doc });
export const parameter = (doc: string): AttributeSchema => ({ kind: 'parameter', doc });

/** Valid in a manifest, as in Puppet, but meant for a platform or provider that has no native support. */
export const foreign = (kind: AttributeSchema['kind'], platform: string): AttributeSchema => ({
  kind,
  doc: `For ${platform} only.`,
});

interface SchemaDeclaration {
  readonly doc: string;
  readonly attributes: Readonly<Record<string, AttributeSchema>>;
  /** `name` unless given. */
  readonly namevars?: readonly [string, ...string[]];
  readonly isomorphic?: boolean;
  /** Unless given, the whole title is the first namevar. */
  readonly parseTitle?: ResourceSchema['parseTitle'];
  readonly autorequire?: Autorequire;
}

export function defineSchema(name: string, declaration: SchemaDeclaration): ResourceSchema {
  const { doc, attributes, namevars = ['name'], isomorphic = true, autorequire } = declaration;
  const parseTitle = declaration.parseTitle ?? ((title: string) => new Map<string, string>().set(namevars[0], title));
  return { name, doc, attributes: new Map(Object.entries(attributes)), namevars, isomorphic, parseTitle, autorequire };
}

export const isText = (value: Value | undefined): value is string => typeof value === 'string';

/** The strings in a parameter. Rules run before validation, so they pass over anything else. */
export function textsOf(resource: CatalogResource, attribute: string): string[] {
  const value = resource.parameters.get(attribute);
  if (value === undefined) return [];
  return isText(value) ? [value] : flatten(value).filter(isText);
}

/** The value of a single namevar, which may be given under its own name, as `name`, or as the title. */
export const nameOf = (resource: CatalogResource, namevar: string): string =>
  textsOf(resource, namevar)[0] ?? textsOf(resource, 'name')[0] ?? resource.title;

/** Owners and groups may be given by number, and a number names no resource. */
export const isAccountName = (text: string): boolean => !/^\d+$/.test(text);
