import type { ScopedCall } from '../assembly/program.ts';
import { languageFunctions } from '../evaluator/functions/index.ts';
import { builtinFunctions } from '../functions/index.ts';
import { erbFunctions } from '../ruby/index.ts';
import type { BuiltinFunction } from '../runtime/define.ts';

/** The functions that every environment has, and that no module can replace. */
export const shippedFunctions: ReadonlyMap<string, BuiltinFunction<ScopedCall>> = new Map([
  ...languageFunctions,
  ...builtinFunctions,
  ...erbFunctions.map((builtin) => [builtin.name, builtin] as const),
]);
