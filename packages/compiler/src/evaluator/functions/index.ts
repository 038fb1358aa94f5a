import type { ScopedCall } from '../../assembly/program.ts';
import type { BuiltinFunction } from '../../runtime/define.ts';
import { catalogFunctions } from './catalog.ts';
import { jumpFunctions } from './jumps.ts';
import { templateFunctions } from './templates.ts';

/** The built-in functions that reach into the evaluator. */
export const languageFunctions: ReadonlyMap<string, BuiltinFunction<ScopedCall>> = new Map(
  [...catalogFunctions, ...jumpFunctions, ...templateFunctions].map((builtin) => [builtin.name, builtin]),
);
