import { problem, type DiagnosticError } from '../diagnostics/diagnostic.ts';
import { Sensitive } from '../rich/sensitive.ts';
import { T } from '../types/builders.ts';
import { DataType } from '../types/data-type.ts';
import { describeMismatch } from '../types/mismatch.ts';
import { ObjectType } from '../types/objects.ts';
import { typeParameter } from '../types/parameters.ts';
import { NotUndefType, OptionalType } from '../types/unions.ts';
import { isArray, type Value } from '../value.ts';
import { arrayConstructors, hashConstructors } from './collections.ts';
import { cannotConvert, positional, type Constructor } from './constructor.ts';
import { parseType } from './parse-type.ts';
import * as rich from './rich.ts';
import * as scalars from './scalars.ts';

/** By the name of the type. */
const makers = (): Map<string, () => Constructor[]> =>
  new Map<string, () => Constructor[]>([
    ['Array', arrayConstructors],
    ['Binary', rich.binaryConstructors],
    ['Boolean', scalars.booleanConstructors],
    ['Float', scalars.floatConstructors],
    ['Hash', hashConstructors],
    ['Integer', scalars.integerConstructors],
    ['NotUndef', () => [positional([T.any], [], (value) => value)]],
    ['Numeric', scalars.numericConstructors],
    ['Regexp', scalars.regexpConstructors],
    ['SemVer', rich.semVerConstructors],
    ['SemVerRange', rich.semVerRangeConstructors],
    [
      'Sensitive',
      () => [positional([T.any], [], (value) => (value instanceof Sensitive ? value : new Sensitive(value)))],
    ],
    ['String', scalars.stringConstructors],
    ['Struct', hashConstructors],
    ['Timespan', rich.timespanConstructors],
    ['Timestamp', rich.timestampConstructors],
    ['Tuple', arrayConstructors],
    ['URI', rich.uriConstructors],
  ]);

const builtByName = new Map<string, readonly Constructor[]>();

function unwrapped(type: DataType): DataType {
  const { resolved } = type;
  const inner = resolved instanceof OptionalType || resolved instanceof NotUndefType ? resolved.inner : undefined;
  return inner ? unwrapped(inner) : resolved;
}

function constructorsOf(type: DataType): readonly Constructor[] {
  if (type instanceof ObjectType) return rich.objectConstructors(type);
  const constructors = builtByName.get(type.name) ?? makers().get(type.name)?.();
  if (!constructors)
    throw problem('invalid-conversion', `Creation of new instance of type '${type.toString()}' is not supported`);
  builtByName.set(type.name, constructors);
  return constructors;
}

function explainRefusal(type: DataType, constructors: readonly Constructor[], args: readonly Value[]): DiagnosticError {
  const fitting = constructors.map(({ parameters }) => parameters).filter(({ sizes }) => sizes.includes(args.length));
  if (fitting.length === 0) {
    return problem('invalid-conversion', `${type.name}.new does not take ${args.length} argument(s)`);
  }
  const [first = null] = args;
  const closest = fitting.find((parameters) => parameters.elementAt(0).isInstance(first));
  if (!closest && !(type instanceof ObjectType) && !T.hash().isInstance(first)) return cannotConvert(first, type.name);
  const parameters =
    closest ??
    fitting.find(({ elements }) => (elements[0]?.name === 'Struct') === T.hash().isInstance(first)) ??
    fitting[0]!;
  const index = args.findIndex((argument, at) => !parameters.elementAt(at).isInstance(argument));
  const mismatch = describeMismatch(parameters.elementAt(index), args[index]!);
  return problem('invalid-conversion', `${type.name}.new argument ${index + 1} ${mismatch}`);
}

function construct(type: DataType, args: readonly Value[], readType: (text: string) => DataType): Value {
  if (type instanceof InitType && type.target && args.length === 1) {
    return newInstance(type.target, type.argumentsFor(args[0]!) ?? args);
  }
  if (type.name === 'Type') {
    if (args.length === 1 && typeof args[0] === 'string') return readType(args[0]);
    throw cannotConvert(args[0] ?? null, 'Type');
  }
  const constructors = constructorsOf(type);
  const chosen = constructors.find(({ parameters }) => parameters.isInstance(args));
  if (!chosen) throw explainRefusal(type, constructors, args);
  return chosen.make(args);
}

/** Puppet's `new`, which `Type(…)` is short for. `readType` serves `Type('Integer[1]')`. */
export function newInstance(
  type: DataType,
  args: readonly Value[],
  readType: (text: string) => DataType = parseType,
): Value {
  const value = construct(unwrapped(type), args, readType);
  if (type.isInstance(value)) return value;
  throw problem(
    'invalid-conversion',
    `Converted value from ${type.print(undefined)}.new() has wrong type, ${describeMismatch(type, value)}`,
  );
}

/** `Init[T, more…]`: the values from which `T.new(value, more…)` makes a T. */
export class InitType extends DataType {
  readonly name = 'Init';

  constructor(
    readonly target?: DataType,
    readonly extra: readonly Value[] = [],
  ) {
    super();
  }

  /** The arguments for `new` that a value stands for. An array may stand for several. */
  argumentsFor(value: Value): readonly Value[] | undefined {
    const readings = [[value, ...this.extra], ...(isArray(value) && this.extra.length === 0 ? [value] : [])];
    return readings.find((args) => this.constructors.some(({ parameters }) => parameters.isInstance(args)));
  }

  isInstance(value: Value): boolean {
    if (!this.target) return T.richData.isInstance(value);
    return this.argumentsFor(value) !== undefined || this.target.isInstance(value);
  }

  accepts(other: DataType): boolean {
    if (!this.target) return other instanceof InitType || T.richData.isAssignableFrom(other);
    if (other instanceof InitType) return other.target !== undefined && this.target.isAssignableFrom(other.target);
    const takes = ({ parameters }: Constructor): boolean =>
      (parameters.sizes.includes(1 + this.extra.length) && parameters.elementAt(0).isAssignableFrom(other)) ||
      (this.extra.length === 0 && parameters.isAssignableFrom(other));
    return this.target.isAssignableFrom(other) || this.constructors.some(takes);
  }

  override get parameters(): readonly Value[] {
    return this.target ? [this.target, ...this.extra] : [];
  }

  override parameterize([target = null, ...extra]: readonly Value[]): DataType {
    return new InitType(typeParameter(this, target), extra);
  }

  private get constructors(): readonly Constructor[] {
    return this.target ? constructorsOf(this.target.resolved) : [];
  }
}
