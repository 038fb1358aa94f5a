import type { Hash } from '../hash.ts';
import { DEFAULT, type Value } from '../value.ts';
import { HashType } from './collections.ts';
import type { DataType } from './data-type.ts';
import { DATA } from './data.ts';
import { ObjectType, ObjectValue } from './objects.ts';
import { countedParameters } from './parameters.ts';
import { meetsConstraint } from './rich.ts';
import { NON_EMPTY_STRING } from './strings.ts';
import { OptionalType } from './unions.ts';

const CONSTRAINED = ['kind', 'issue_code'];

class ErrorValue extends ObjectValue {
  override attribute(name: string): Value | undefined {
    return super.attribute(name === 'message' ? 'msg' : name);
  }
}

/** `Error[kind, issue_code]`. */
export class ErrorType extends ObjectType {
  constructor(private readonly constraints: readonly Value[] = []) {
    super({
      name: 'Error',
      attributes: [
        { name: 'msg', type: NON_EMPTY_STRING },
        { name: 'kind', type: new OptionalType(NON_EMPTY_STRING), fallback: null },
        { name: 'details', type: new OptionalType(new HashType(NON_EMPTY_STRING, DATA)), fallback: null },
        { name: 'issue_code', type: new OptionalType(NON_EMPTY_STRING), fallback: null },
      ],
    });
  }

  static of(error: ObjectValue): ErrorType {
    return new ErrorType(CONSTRAINED.map((name) => error.attribute(name) ?? null));
  }

  override isInstance(value: Value): boolean {
    return value instanceof ErrorValue && this.accepts(ErrorType.of(value));
  }

  override accepts(other: DataType): boolean {
    if (!(other instanceof ErrorType)) return super.accepts(other);
    return this.constraints.every(
      (wanted, index) => wanted === DEFAULT || meetsConstraint(other.constraints[index] ?? null, wanted),
    );
  }

  override build(attributes: Hash): ObjectValue {
    return new ErrorValue(ERROR, attributes);
  }

  override get parameters(): readonly Value[] {
    return this.constraints;
  }

  override parameterize(args: readonly Value[]): DataType {
    return new ErrorType(countedParameters(this, args, 1, 2));
  }

  override generalize(): DataType {
    return ERROR;
  }
}

export const ERROR: ObjectType = new ErrorType();
