import type { ResourceSchema } from '@bunraku/catalog';
import { capitalizeSegments, remembering } from '@bunraku/values';
import type { Definition } from './definition.ts';

/** Tags are compared all the time, and that is quickest between copies that are one and the same. */
const sharedCopy = remembering((tag) => tag);

/** The tags that a name stands for: itself, then each of its segments. */
export const tagsOfName = remembering((name): readonly string[] =>
  [...new Set([name, ...name.split('::').filter(Boolean)])].map(sharedCopy),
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
    this.type = capitalizeSegments(name);
    this.tags = tagsOfName(name);
    this.namevar = schema?.namevars.length === 1 ? schema.namevars[0]! : 'name';
  }
}
