import type { ResourceSchema } from '@bunraku/catalog';
import { capitalizeSegments, interned, remembering } from '@bunraku/values';
import type { Definition } from './definition.ts';

/** The tags that a name stands for: itself, then each of its segments. */
export const tagsOfName = remembering((name): readonly string[] =>
  [...new Set([name, ...name.split('::').filter(Boolean)])].map(interned),
);

/** A type of resource: one with a schema, a defined type, or one of the two that the language itself has. */
export class ResourceKind {
  static readonly CLASS = new ResourceKind('class');
  static readonly NODE = new ResourceKind('node');

  /** Capitalized. */
  readonly type: string;
  readonly tags: readonly string[];
  /** The attribute that `name` stands for. */
  readonly namevar: string;

  constructor(
    name: string,
    readonly schema?: ResourceSchema,
    readonly definition?: Definition,
  ) {
    this.type = interned(capitalizeSegments(name));
    this.tags = tagsOfName(name);
    this.namevar = schema?.namevars.length === 1 ? schema.namevars[0]! : 'name';
  }
}
