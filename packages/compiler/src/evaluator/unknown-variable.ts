import { didYouMean, problem, warningDiagnostic, type Span } from '@bunraku/values';
import { isCaptureName, type Scope } from '../assembly/scope.ts';
import { qualifierOf } from '../loader/names.ts';

/** Always known, though not always set. */
export const isImplicitVariable = (name: string): boolean => /^(?:::)?(?:caller_)?module_name$/.test(name);

function hintForVariable(scope: Scope, name: string): string | undefined {
  if (!name.includes('::')) return didYouMean(name, scope.visibleVariables().keys());
  const className = qualifierOf(name);
  const owner = className === '' ? scope.compilation.topScope : scope.compilation.classScope(className);
  if (!owner) return `The class '${className}' has not been evaluated.`;
  return didYouMean(name.slice(name.lastIndexOf('::') + 2), owner.own.names());
}

/** What reading a variable that is not set gives: `undef`, perhaps with a warning, or an error. */
export function unknownVariable(scope: Scope, name: string, at: Span | undefined): null {
  const { compilation } = scope;
  const { strict, strictVariables } = compilation.settings;
  if (isImplicitVariable(name) || isCaptureName(name)) return null;
  const message = `Unknown variable: '${name}'`;
  if (strictVariables || strict === 'error') {
    throw problem('unknown-variable', message, { at, hint: hintForVariable(scope, name) });
  }
  if (strict === 'warning' && !compilation.hasWarned('unknown-variable', name)) {
    compilation.warnOnce(name, warningDiagnostic('unknown-variable', message, { at }));
  }
  return null;
}
