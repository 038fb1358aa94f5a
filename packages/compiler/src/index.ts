export type { ParameterProvenance, Provenance, QueryProvenance } from './assembly/provenance.ts';
export { trustedFacts } from './assembly/top-scope.ts';
export type { Call } from './call.ts';
export { Compiler, type CompilerOptions } from './compiler.ts';
export { listClasses } from './loader/class-list.ts';
export type { CompileRequest, CompileResult } from './request.ts';
export type { RubyPeer } from './ruby/host.ts';
export { DEFAULT_COMPILER_SETTINGS, type CompilerSettings, type VisibleSetting } from './settings.ts';
export type { ValueWatcher } from './watcher.ts';
