/** Manifest variables as Hiera reads them. */
import { problem, warningDiagnostic, type Place, type Value } from '@bunraku/values';
import type { Call, CompilationView } from '../call.ts';

/** Undefined when it is not set. A version 3 configuration also knows who is calling. */
export function peekVariable({ scope }: Call, name: string, isVersion3: boolean): Value | undefined {
  if (!isVersion3 || !name.startsWith('calling_')) return scope.lookup(name);
  const className = scope.resource.type === 'Class' ? scope.resource.title.toLowerCase() : null;
  if (name === 'calling_module') return scope.moduleName ?? null;
  if (name === 'calling_class') return className;
  return name === 'calling_class_path' ? (className?.replaceAll('::', '/') ?? null) : scope.lookup(name);
}

const ALWAYS_DEFINED = /^(?:::)?(?:facts|trusted|server_facts|module_name|caller_module_name|\d+)$/;

/** Hiera obeys `strict` here, and not `strict_variables`. */
export function reportUndefined(compilation: CompilationView, name: string, at?: Place, canFail = true): void {
  const { strict } = compilation.settings;
  if (strict === 'off' || ALWAYS_DEFINED.test(name)) return;
  const fault = ['unknown-variable', `Undefined variable '${name}' in a Hiera interpolation`, { at }] as const;
  if (strict === 'error' && canFail) throw problem(...fault);
  compilation.warnOnce(`hiera:${name}`, warningDiagnostic(...fault));
}
