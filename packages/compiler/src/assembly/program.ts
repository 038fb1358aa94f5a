import type { DataType } from '@bunraku/values';
import type { Call, PuppetFunction } from '../call.ts';
import type { Code } from '../loader/code.ts';
import type { ResourceKind } from '../loader/resource-kind.ts';
import type { Compilation } from './compilation.ts';
import type { Scope } from './scope.ts';

/** A call as the evaluator makes it, for the functions that are part of the language. */
export interface ScopedCall extends Call {
  readonly compilation: Compilation;
  readonly scope: Scope;
}

/** What the names of an environment mean, whether they are built in, or written in Puppet or in Ruby. */
export interface Program {
  readonly code: Code;
  findResourceKind(name: string): ResourceKind | undefined;
  findFunction(name: string): PuppetFunction<ScopedCall> | undefined;
  requireFunction(name: string): PuppetFunction<ScopedCall>;
  findType(name: string): DataType | undefined;
  /** Evaluates the text of a type. `aliases`, each `Name = Type`, are seen by it alone. */
  parseType(text: string, aliases?: readonly string[]): DataType;
}
