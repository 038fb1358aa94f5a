/** A Ruby function's `dispatch` blocks. Arguments are checked on this side, which saves a round trip for each. */
import { T, type Callable, type DataType, type Value } from '@bunraku/values';
import type { Call, CompilationView } from '../call.ts';
import { dispatch, fits, type Signature } from '../runtime/define.ts';

type Mode = 'required' | 'optional' | 'repeated';
type Declaration = readonly [
  parameters: readonly (readonly [Mode, string])[],
  block: string | null,
  returns: string | null,
];
type Description = readonly [readonly Declaration[], aliases: readonly string[], dispatchesItself: boolean];

function blockOf(type: string | null): Signature['block'] {
  if (type === null) return undefined;
  const arity = /^(?:Optional\[)?Callable\[\s*(\d+)\s*,\s*\1\s*\]\]?$/.exec(type)?.[1];
  return { required: !type.startsWith('Optional['), arity: arity === undefined ? undefined : Number(arity) };
}

export class RubySignatures {
  /** True when the function overrides `call`, and may rearrange its arguments before they are checked. */
  readonly dispatchesItself: boolean;
  private readonly signatures: readonly Signature[];

  constructor(
    private readonly name: string,
    description: Value,
    compilation: CompilationView,
  ) {
    const [declarations, aliases, dispatchesItself] = description as Description;
    const parse = (text: string): DataType => compilation.parseType(text, aliases);
    this.dispatchesItself = dispatchesItself;
    this.signatures = declarations.map(([parameters, block, returns], index) => {
      const rest = parameters.find(([mode]) => mode === 'repeated');
      return {
        types: parameters.filter((parameter) => parameter !== rest).map(([, type]) => parse(type)),
        required: parameters.filter(([mode]) => mode === 'required').length,
        rest: rest && parse(rest[1]),
        block: blockOf(block),
        returns: returns === null ? T.any : parse(returns),
        body: () => index,
      };
    });
  }

  /** The index of the first signature that fits. */
  choose(call: Call, args: readonly Value[], block: Callable | undefined): number {
    return dispatch(this.name, this.signatures, call, args, block) as number;
  }

  /** Undefined when none is declared, or when the arguments, which may be deferred too, fit no signature yet. */
  promisedType(args: readonly Value[]): DataType | undefined {
    const returns = this.signatures.find((signature) => fits(signature, args, undefined))?.returns;
    return returns === T.any ? undefined : returns;
  }

  returnType(index: number): DataType {
    return this.signatures[index]!.returns;
  }
}
