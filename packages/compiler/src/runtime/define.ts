/** Built-in functions declare what they take. The declaration checks calls, types the body and writes the manual. */
import {
  describeMismatch,
  problem,
  typeOf,
  type Callable,
  type DataType,
  type DiagnosticError,
  type InstanceOf,
  type Value,
} from '@bunraku/values';
import type { Call, PuppetFunction } from '../call.ts';

interface Optional<Type extends DataType = DataType> {
  readonly optional: Type;
}

interface Repeated<Type extends DataType = DataType> {
  readonly repeated: Type;
}

interface BlockParameter<Required extends boolean = boolean> {
  /** How many arguments the block is called with; undefined when that is up to the caller. */
  readonly arity: number | undefined;
  readonly required: Required;
}

/** In this order: required types, optional ones, at most one repeated, at most one block. */
type Parameter = DataType | Optional | Repeated | BlockParameter;

/** The body gets `undefined` when the argument is left out. */
export const optional = <Type extends DataType>(type: Type): Optional<Type> => ({ optional: type });

/** The body gets the remaining arguments as one array, which may be empty. */
export const repeated = <Type extends DataType>(type: Type): Repeated<Type> => ({ repeated: type });

export const block = (arity?: number): BlockParameter<true> => ({ arity, required: true });

export const optionalBlock = (arity?: number): BlockParameter<false> => ({ arity, required: false });

type ArgumentFor<Declared> = Declared extends DataType
  ? InstanceOf<Declared>
  : Declared extends Optional<infer Type>
    ? InstanceOf<Type> | undefined
    : Declared extends Repeated<infer Type>
      ? readonly InstanceOf<Type>[]
      : Declared extends BlockParameter<true>
        ? Callable
        : Callable | undefined;

type Arguments<Declared extends readonly Parameter[]> = { [Index in keyof Declared]: ArgumentFor<Declared[Index]> };

export interface Signature<In extends Call = Call> {
  readonly types: readonly DataType[];
  /** How many of `types` must be given. */
  readonly required: number;
  readonly rest: DataType | undefined;
  readonly block: BlockParameter | undefined;
  /** For the manual; it is not checked. */
  readonly returns: DataType;
  readonly body: (call: In, ...args: unknown[]) => Value;
}

export function signature<const Declared extends readonly Parameter[], In extends Call = Call>(
  parameters: Declared,
  returns: DataType,
  body: (call: In, ...args: Arguments<Declared>) => Value,
): Signature<In> {
  const types: DataType[] = [];
  let required = 0;
  let rest: DataType | undefined;
  let takenBlock: BlockParameter | undefined;
  for (const parameter of parameters) {
    if ('isInstance' in parameter) required = types.push(parameter);
    else if ('optional' in parameter) types.push(parameter.optional);
    else if ('repeated' in parameter) rest = parameter.repeated;
    else takenBlock = parameter;
  }
  return { types, required, rest, block: takenBlock, returns, body: body as Signature<In>['body'] };
}

/** What a signature takes, whoever may run it. */
type Form = Omit<Signature, 'body'>;

const takesCount = ({ types, required, rest }: Form, count: number): boolean =>
  count >= required && (count <= types.length || rest !== undefined);

function takesBlock({ block: wanted }: Form, given: Callable | undefined): boolean {
  if (!given) return !wanted?.required;
  if (!wanted) return false;
  return wanted.arity === undefined || (given.minArguments <= wanted.arity && wanted.arity <= given.maxArguments);
}

/** The position of the first argument of the wrong type, or -1. */
function firstMisfit({ types, rest }: Form, args: readonly Value[]): number {
  for (let index = 0; index < args.length; index++) {
    if (!(types[index] ?? rest!).isInstance(args[index]!)) return index;
  }
  return -1;
}

export const fits = (candidate: Form, args: readonly Value[], given: Callable | undefined): boolean =>
  takesCount(candidate, args.length) && takesBlock(candidate, given) && firstMisfit(candidate, args) === -1;

function run<In extends Call>(
  chosen: Signature<In>,
  call: In,
  args: readonly Value[],
  given: Callable | undefined,
): Value {
  const { types, rest, body } = chosen;
  if (!rest && !given) return body(call, ...args);
  const count = types.length;
  // Spelt out for the usual shapes, since spreading takes longer than most bodies do.
  if (count === 1) return rest ? body(call, args[0], args.slice(1), given) : body(call, args[0], given);
  if (count === 2)
    return rest ? body(call, args[0], args[1], args.slice(2), given) : body(call, args[0], args[1], given);
  const passed: unknown[] = types.map((_type, index) => args[index]);
  if (rest) passed.push(args.slice(count));
  return body(call, ...passed, given);
}

/** Runs the first signature that fits, or says what is wrong with the call. */
export function dispatch<In extends Call>(
  name: string,
  signatures: readonly Signature<In>[],
  call: In,
  args: readonly Value[],
  given: Callable | undefined,
): Value {
  for (const candidate of signatures) {
    if (fits(candidate, args, given)) return run(candidate, call, args, given);
  }
  throw mismatch(name, signatures, args, given);
}

/** As in `join(Array, [String])`, where brackets mark what may be left out. */
export function describeSignature(name: string, { types, required, rest, block: wanted }: Form): string {
  const parameters = types.map((type, index) => (index < required ? type.toString() : `[${type.toString()}]`));
  if (rest) parameters.push(`${rest.toString()}…`);
  const head = `${name}(${parameters.join(', ')})`;
  if (!wanted) return head;
  const lambda = `|${wanted.arity === undefined ? '…' : ['$a', '$b'].slice(0, wanted.arity).join(', ')}| { … }`;
  return `${head} ${wanted.required ? lambda : `[${lambda}]`}`;
}

function describeCounts(signatures: readonly Form[]): string {
  const least = Math.min(...signatures.map(({ required }) => required));
  const most = Math.max(...signatures.map(({ types, rest }) => (rest ? Infinity : types.length)));
  if (most === 0) return 'no arguments';
  if (least < most && most < Infinity) return `${least} to ${most} arguments`;
  return `${most === Infinity ? 'at least ' : ''}${least} argument${least === 1 ? '' : 's'}`;
}

function describeBlockFault(signatures: readonly Form[], given: Callable | undefined): string {
  if (!given) return 'needs a block';
  const arities = new Set(signatures.flatMap(({ block: wanted }) => wanted?.arity ?? []));
  if (arities.size === 0) return 'takes no block';
  const wanted = [...arities].sort((a, b) => a - b).join(' or ');
  return `expects a block with ${wanted} parameter${wanted === '1' ? '' : 's'}, got one with ${given.minArguments}`;
}

function describeFault(signatures: readonly Form[], args: readonly Value[], given: Callable | undefined): string {
  const counted = signatures.filter((candidate) => takesCount(candidate, args.length));
  if (counted.length === 0) return `expects ${describeCounts(signatures)}, got ${args.length}`;
  const misfits = counted.map((candidate) => firstMisfit(candidate, args));
  const typed = counted.filter((_candidate, index) => misfits[index] === -1);
  if (typed.length > 0) return describeBlockFault(typed, given);
  // The signatures that got furthest are the ones that the caller most likely meant.
  const position = Math.max(...misfits);
  const expected = counted
    .filter((_candidate, index) => misfits[index] === position)
    .map(({ types, rest }) => types[position] ?? rest!);
  const names = [...new Set(expected.map((type) => type.toString()))];
  const argument = args[position]!;
  const fault =
    names.length === 1
      ? describeMismatch(expected[0]!, argument)
      : `expects ${names.join(' or ')}, got ${typeOf(argument, 'generalized').toString()}`;
  return `argument ${position + 1} ${fault}`;
}

function mismatch(
  name: string,
  signatures: readonly Form[],
  args: readonly Value[],
  given: Callable | undefined,
): DiagnosticError {
  const forms = signatures.map((candidate) => describeSignature(name, candidate));
  return problem('argument-mismatch', `'${name}' ${describeFault(signatures, args, given)}`, {
    hint: `Call it as ${forms.join(' or ')}.`,
  });
}

export interface BuiltinFunction<In extends Call = Call> extends PuppetFunction<In> {
  /** Markdown for the manual. */
  readonly doc: string;
  /** None for a function that is refused. */
  readonly signatures: readonly Signature<In>[];
}

export function defineFunction<In extends Call = Call>(
  name: string,
  { doc, signatures, isPure }: Pick<BuiltinFunction<In>, 'doc' | 'signatures' | 'isPure'>,
): BuiltinFunction<In> {
  return {
    name,
    doc,
    signatures,
    isPure,
    invoke: (call, args, given) => dispatch(name, signatures, call, args, given),
  };
}

/** A function of Puppet's whose every call is an error that gives `reason`. */
export function refuseFunction(name: string, reason: string): BuiltinFunction {
  const invoke = (): never => {
    throw problem('unsupported-function', `The function '${name}' is not supported. ${reason}`);
  };
  return { name, doc: `Not supported. ${reason}`, signatures: [], invoke };
}
