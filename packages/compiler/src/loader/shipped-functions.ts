import { languageFunctions } from '../evaluator/functions/index.ts';
import type { BuiltinFunction } from '../functions/define.ts';
import { builtinFunctions } from '../functions/index.ts';
import { erbFunctions } from '../ruby/index.ts';

/** The functions that every environment has, and that no module can replace. */
export const shippedFunctions: ReadonlyMap<string, BuiltinFunction> = new Map([
  ...languageFunctions,
  ...builtinFunctions,
  ...erbFunctions.map((builtin) => [builtin.name, builtin] as const),
]);
