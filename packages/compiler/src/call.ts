/** What a function, Hiera or a module's Ruby may ask of the compile that it runs in. */
import type { ResourceSchema } from '@bunraku/catalog';
import type { Callable, DataType, Diagnostic, Hash, Log, Span, Value } from '@bunraku/values';
import type { Environment } from './loader/environment.ts';
import type { CompilerSettings } from './settings.ts';
import type { ValueWatcher } from './watcher.ts';

/** One that asks for more than a `Call` can be called only by the evaluator. */
export interface PuppetFunction<In extends Call = Call> {
  readonly name: string;
  /** Its result depends on its arguments alone, and it has no effect. */
  readonly isPure?: boolean | undefined;
  /** Throws `problem(…)` with no place for the caller's mistakes; the evaluator adds the call's. */
  readonly invoke: (call: In, args: readonly Value[], block: Callable | undefined) => Value;
  /** The type that a module's function declares for its result, found without calling it. */
  readonly promisedType?: (call: In, args: readonly Value[]) => DataType | undefined;
}

export interface Call {
  readonly compilation: CompilationView;
  readonly scope: ScopeView;
  /** Undefined when no manifest made the call: a Deferred value, or the `lookup` command. */
  readonly span: Span | undefined;
}

export interface ChangeInPlace {
  /** What Ruby was given: this variable, or else an argument of the call at `at`. */
  readonly variable: string | undefined;
  readonly at: Span | undefined;
  /** What that has become. */
  readonly value: Value;
  /** What each array or hash within it has become, if it has changed at any depth; or the string that it was. */
  readonly parts: ReadonlyMap<Value, Value>;
}

export interface ScopeView {
  /** The class, node or defined resource being evaluated. */
  readonly resource: ResourceView;
  /** The module whose code is running. */
  readonly moduleName: string | undefined;
  /** Takes any name that may follow `$`. Undefined when it is not set; never warns or fails. */
  lookup(name: string): Value | undefined;
  callFunction(name: string, args: readonly Value[], at: Span | undefined, block?: Callable): Value;
  /** Every name that needs no qualifier here, inner scopes winning. */
  visibleVariables(): Map<string, Value>;
  /** Those of them that the running class, node or defined resource has set. */
  localVariables(): Map<string, Value>;
  /** Sets a variable here, as `=` would. */
  assign(name: string, value: Value): void;
  /** Binds again every variable that holds what a module's Ruby has changed in place. */
  changeInPlace(change: ChangeInPlace): void;
  /** A new local scope inside this one. */
  withVariables(variables: Iterable<readonly [string, Value]>): ScopeView;
  /** The resource defaults in force here for a type. */
  defaultsFor(type: string): Map<string, Value>;
}

export interface ResourceView {
  /** Capitalized. */
  readonly type: string;
  readonly title: string;
  readonly span: Span | undefined;
  readonly virtual: boolean;
  readonly exported: boolean;
  tags(): string[];
  addTag(tag: string): void;
  /** Undefined when the parameter is not set. `name` finds the namevar. */
  parameter(name: string): Value | undefined;
  parameters(): Map<string, Value>;
  setParameter(name: string, value: Value): void;
}

export interface CompilationView {
  readonly node: string;
  readonly facts: Hash;
  readonly environment: Environment;
  readonly settings: CompilerSettings;
  readonly topScope: ScopeView;
  /** When the compile must be over, on the clock of `Date.now()`; Infinity without a limit. */
  readonly deadline: number;
  readonly log: Log;
  readonly watcher: ValueWatcher | undefined;
  /** From a query to the JSON of its rows. Absent where there is no store. */
  readonly queries: ((query: string) => string) | undefined;
  /** Logs a warning, unless this compile already gave one with the same code and `key`. */
  warnOnce(key: string, warning: Diagnostic): void;
  /** Per-compile state of another part of the compiler: `create` is both the key and, on first use, the maker. */
  state<State>(create: (compilation: CompilationView) => State): State;

  hasFunction(name: string): boolean;
  /** Evaluates a type expression. `aliases` are further ones, each `Name = Type`, that only it can see. */
  parseType(text: string, aliases?: readonly string[]): DataType;

  /** By title, alias or namevar; virtual resources too. */
  findResource(type: string, title: string): ResourceView | undefined;
  /** Every resource declared so far, in order. */
  resources(): readonly ResourceView[];
  /** The classes evaluated so far, in order. */
  classes(): readonly string[];
  catalogTags(): string[];
  /** Undefined for a defined type, and for a type that does not exist. */
  findSchema(type: string): ResourceSchema | undefined;
}
