import { identityOf } from '../hash.ts';
import { RichValue, type Value } from '../value.ts';

export class Sensitive extends RichValue {
  declare protected readonly isSensitive: true;

  constructor(readonly value: Value) {
    super();
  }

  get typeName(): string {
    return 'Sensitive';
  }

  get identity(): string {
    return identityOf(this.value);
  }

  toString(): string {
    return 'Sensitive [value redacted]';
  }
}
