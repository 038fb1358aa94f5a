import { refuseFunction, type BuiltinFunction } from '../runtime/define.ts';
import { backendFunctions } from './backends.ts';
import { collectionFunctions } from './collections.ts';
import { comparisonFunctions } from './comparison.ts';
import { digestFunctions } from './digests.ts';
import { fileFunctions } from './files.ts';
import { flowFunctions } from './flow.ts';
import { iterationFunctions } from './iteration.ts';
import { loggingFunctions } from './logging.ts';
import { lookupFunctions } from './lookup.ts';
import { navigationFunctions } from './navigation.ts';
import { numberFunctions } from './numbers.ts';
import { patternFunctions } from './patterns.ts';
import { puppetdbQuery } from './puppetdb-query.ts';
import { scanf } from './scanf.ts';
import { serializationFunctions } from './serialization.ts';
import { textFunctions } from './text.ts';
import { strftime } from './time.ts';
import { treeEach } from './tree-each.ts';
import { typeFunctions } from './types.ts';

const byName = (functions: readonly BuiltinFunction[]): ReadonlyMap<string, BuiltinFunction> =>
  new Map(functions.map((declared) => [declared.name, declared]));

/** Those that need nothing of the evaluator but a `Call`. */
export const builtinFunctions = byName([
  ...backendFunctions,
  ...collectionFunctions,
  ...comparisonFunctions,
  ...digestFunctions,
  ...fileFunctions,
  ...flowFunctions,
  ...iterationFunctions,
  ...loggingFunctions,
  ...lookupFunctions,
  ...navigationFunctions,
  ...numberFunctions,
  ...patternFunctions,
  ...textFunctions,
  ...typeFunctions,
  scanf,
  strftime,
  treeEach,
  refuseFunction('import', 'Puppet 4 dropped it: put the code in a module, or in the manifests folder.'),
]);

/** Used only when no module has a function of the name. */
export const fallbackFunctions = byName([...serializationFunctions, puppetdbQuery]);
