import { Hash } from '../hash.ts';
import { Regexp } from '../rich/regexp.ts';
import type { Value } from '../value.ts';
import { ARRAY } from './collections.ts';
import { ObjectType, ObjectValue } from './objects.ts';
import { PatternType } from './strings.ts';
import { OptionalType } from './unions.ts';

/** A call that the agent makes when it applies the catalog. A name that starts with `$` digs into that variable. */
export class Deferred extends ObjectValue {
  readonly args: readonly Value[];

  constructor(
    readonly name: string,
    args: readonly Value[] | null = null,
  ) {
    super(DEFERRED, Hash.of({ name, arguments: args }));
    this.args = args ?? [];
  }
}

class DeferredType extends ObjectType<Deferred> {
  override build(attributes: Hash): Deferred {
    return new Deferred(attributes.get('name') as string, attributes.get('arguments') as Value[] | undefined);
  }
}

export const DEFERRED: ObjectType<Deferred> = new DeferredType({
  name: 'Deferred',
  attributes: [
    { name: 'name', type: new PatternType([Regexp.of('\\A[$]?[a-z][a-z0-9_]*(?:::[a-z][a-z0-9_]*)*\\z')]) },
    { name: 'arguments', type: new OptionalType(ARRAY), fallback: null },
  ],
});
