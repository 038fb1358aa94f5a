/** Why a function in Ruby refuses its arguments, in Puppet's words. Unlike ours, they go through every signature. */
import { describeMismatch, T, type DataType, type Value } from '@bunraku/values';
import { inPuppetsWords } from './puppet-error.ts';

type Mode = 'required' | 'optional' | 'repeated';

/** `rspec_puppet/function_objects.rb` writes it. */
export type Form = readonly [parameters: readonly (readonly [Mode, string])[], block: string | null, names: string[]];

type Fault =
  | { readonly kind: 'count'; readonly least: number; readonly most: number }
  | { readonly kind: 'type'; readonly name: string; readonly types: readonly DataType[]; readonly value: Value }
  | { readonly kind: 'block'; readonly text: string };

interface Call {
  readonly args: readonly Value[];
  readonly hasBlock: boolean;
  readonly parseType: (text: string) => DataType;
}

function argumentFault([parameters, , names]: Form, { args, parseType }: Call): Fault | undefined {
  const least = parameters.filter(([mode]) => mode === 'required').length;
  const most = parameters.at(-1)?.[0] === 'repeated' ? Infinity : parameters.length;
  if (args.length < least || args.length > most) return { kind: 'count', least, most };
  for (const [index, value] of args.entries()) {
    const position = Math.min(index, parameters.length - 1);
    const type = parseType(parameters[position]![1]);
    if (!type.isInstance(value)) return { kind: 'type', name: names[position]!, types: [type], value };
  }
  return undefined;
}

function blockFault([, block]: Form, { hasBlock }: Call): Fault | undefined {
  if (hasBlock) return block === null ? { kind: 'block', text: 'does not expect a block' } : undefined;
  return block === null || block.startsWith('Optional[') ? undefined : { kind: 'block', text: 'expects a block' };
}

/** Undefined when they are not the same kind of fault in the same place. */
function merged(left: Fault | undefined, right: Fault | undefined): Fault | undefined {
  if (left?.kind === 'count' && right?.kind === 'count')
    return { kind: 'count', least: Math.min(left.least, right.least), most: Math.max(left.most, right.most) };
  if (left?.kind === 'type' && right?.kind === 'type' && left.name === right.name)
    return { ...left, types: [...left.types, ...right.types] };
  return left?.kind === 'block' && right?.kind === 'block' && left.text === right.text ? left : undefined;
}

function describeCount(least: number, most: number): string {
  const plural = (most === Infinity ? least : most) === 1 ? 'argument' : 'arguments';
  if (least === most) return `${least || 'no'} ${plural}`;
  if (most === Infinity) return `at least ${least} ${plural}`;
  return least === 0 ? `at most ${most} ${plural}` : `between ${least} and ${most} ${plural}`;
}

function describe(fault: Fault, { args }: Call): string {
  if (fault.kind === 'block') return fault.text;
  if (fault.kind === 'count') return `expects ${describeCount(fault.least, fault.most)}, got ${args.length || 'none'}`;
  const type = fault.types.length === 1 ? fault.types[0]! : T.variant(...fault.types);
  return `parameter '${fault.name}' ${inPuppetsWords({ message: describeMismatch(type, fault.value) })}`;
}

const MARKS: Readonly<Record<Mode, string>> = { required: '', optional: '?', repeated: '*' };

function listed([parameters, block, names]: Form): string {
  const words = parameters.map(([mode, type], index) => `${type} ${names[index]}${MARKS[mode]}`);
  return [...words, ...(block === null ? [] : [`${block} block`])].join(', ');
}

/** Null if a signature takes the arguments. */
export function signatureMismatch(name: string, forms: readonly Form[], call: Call): string | null {
  const faults = forms.map((form) => argumentFault(form, call) ?? blockFault(form, call));
  if (faults.includes(undefined)) return null;
  const common = faults.reduce(merged);
  if (common) return `'${name}' ${describe(common, call)}`;
  const rejections = forms.map((form, index) => `  (${listed(form)})\n    rejected: ${describe(faults[index]!, call)}`);
  const head = `The function '${name}' was called with arguments it does not accept. It expects one of:`;
  return [head, ...rejections].join('\n');
}
