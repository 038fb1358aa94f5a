import { capitalizeSegments, problem, type Callable, type Span, type Value } from '@bunraku/values';
import type { ChangeInPlace, ScopeView } from '../call.ts';
import type { Definition } from '../loader/definition.ts';
import { qualifierOf } from '../loader/names.ts';
import type { VariableLayout } from '../loader/variable-layout.ts';
import type { Captures } from '../runtime/matching.ts';
import { changeInPlace, type Holder } from './change-in-place.ts';
import type { Compilation } from './compilation.ts';
import { Frame } from './frame.ts';
import { noteVariable } from './place-variables.ts';
import { NO_SETTINGS, type Resource, type Setting } from './resource.ts';

const DIGIT_NINE = 0x39;

export const RESERVED_VARIABLES: ReadonlySet<string> = new Set(['facts', 'trusted', 'server_facts']);

export const reservedVariable = (name: string): Error =>
  problem('reserved-variable', `Attempt to assign to a reserved variable name: '${name}'`);

export const isCaptureName = (name: string): boolean => name.charCodeAt(0) <= DIGIT_NINE && /^\d+$/.test(name);

/** Where the body of a class, node or defined resource runs. */
export class Scope implements ScopeView {
  /** The variables that a qualified name reaches. */
  readonly own: Frame;
  /** The innermost frame. Lambdas cannot outlive their call, so one stack for each scope is enough. */
  frame: Frame;
  captures: Captures | undefined = undefined;
  /** The nearest node scope, or else the top scope; this one, if it is either. */
  readonly global: Scope;

  /** Where unqualified names are looked for next. */
  private readonly enclosing: Scope | undefined;
  private defaults: Map<string, Map<string, Setting>> | undefined = undefined;

  constructor(
    readonly compilation: Compilation,
    readonly definition: Definition,
    readonly resource: Resource,
    /** The scope that caused this one, or the inherited one. Resource defaults follow this chain. */
    readonly parent: Scope | undefined,
    /** The scope of the class that this one inherits. */
    readonly inherited?: Scope,
  ) {
    this.frame = this.own = new Frame(definition.layout, undefined);
    this.enclosing = inherited ?? parent?.global;
    this.global = !parent || (definition.kind === 'node' && !inherited) ? this : parent.global;
  }

  get moduleName(): string | undefined {
    return this.definition.moduleName || undefined;
  }

  lookup(name: string): Value | undefined {
    let value: Value | undefined;
    if (name.includes('::')) value = this.findQualified(qualifierOf(name), name.slice(name.lastIndexOf('::') + 2));
    else value = isCaptureName(name) ? this.findCapture(Number(name)) : this.find(name);
    if (value === undefined) return undefined;
    this.compilation.watcher?.read(value);
    noteVariable(this.compilation, name, value);
    return value;
  }

  callFunction(name: string, args: readonly Value[], span: Span | undefined, block?: Callable): Value {
    const { compilation } = this;
    const invoke = (): Value =>
      compilation.program.requireFunction(name).invoke({ compilation, scope: this, span }, args, block);
    return compilation.watcher ? compilation.watcher.calling(name, args, block !== undefined, invoke) : invoke();
  }

  /** For a name with no qualifier. */
  find(name: string): Value | undefined {
    for (let frame: Frame | undefined = this.frame; frame; frame = frame.outer) {
      const value = frame.get(name);
      if (value !== undefined) return value;
      if (frame.binding?.has(name)) {
        throw problem('unevaluated-parameter', `This default needs the parameter $${name}, which has no value yet`, {
          hint: 'A default may use only the parameters that were given and those to its left.',
        });
      }
    }
    return this.enclosing ? this.enclosing.find(name) : this.missing(name);
  }

  /** `className` is empty for the top scope. */
  findQualified(className: string, name: string): Value | undefined {
    const top = this.compilation.topScope.own;
    if (className === '') {
      const value = top.get(name);
      return value === undefined ? this.missing(name) : value;
    }
    for (let scope = this.compilation.classScope(className); scope; scope = scope.inherited) {
      const value = scope.own.get(name);
      if (value !== undefined) return value;
      // While one of the class's lambdas runs, its variables answer to the class's name too.
      for (let frame: Frame | undefined = scope.frame; frame; frame = frame.outer) {
        if (frame.has(name)) return frame.get(name);
      }
    }
    // A classifier's parameter, or a fact, may have a qualified name.
    return top.get(`${className}::${name}`);
  }

  /** No variable has this name. If a withheld fact does, asking for it fails. */
  private missing(name: string): undefined {
    this.compilation.facts.get(name);
  }

  findCapture(index: number): Value | undefined {
    return this.captures ? (this.captures[index] ?? null) : this.enclosing?.findCapture(index);
  }

  assign(name: string, value: Value): void {
    if (RESERVED_VARIABLES.has(name)) throw reservedVariable(name);
    if (!this.frame.add(name, value)) throw problem('reassigned-variable', `Cannot reassign variable '$${name}'`);
  }

  changeInPlace(change: ChangeInPlace): void {
    changeInPlace(this, change);
  }

  /** Where the variable that `lookup` finds is held. */
  holderOf(written: string): Holder | undefined {
    const name = written.split('::').at(-1)!;
    if (name === written) return this.ownHolder(name) ?? this.enclosing?.holderOf(name);
    const className = qualifierOf(written);
    const { compilation } = this;
    for (
      let scope = className === '' ? compilation.topScope : compilation.classScope(className);
      scope;
      scope = scope.inherited
    ) {
      const holder = scope.ownHolder(name, scope.own) ?? scope.ownHolder(name);
      if (holder) return holder;
    }
    return undefined;
  }

  private ownHolder(name: string, frame = this.frame): Holder | undefined {
    if (frame.has(name)) return { scope: this, frame, name };
    return frame.outer && this.ownHolder(name, frame.outer);
  }

  visibleVariables(): Map<string, Value> {
    return this.localVariables(this.enclosing?.visibleVariables());
  }

  localVariables(found = new Map<string, Value>()): Map<string, Value> {
    const frames: Frame[] = [];
    for (let frame: Frame | undefined = this.frame; frame; frame = frame.outer) frames.unshift(frame);
    for (const frame of frames) for (const [name, value] of frame.entries()) found.set(name, value);
    this.compilation.watcher?.read([...found.values()]);
    for (const name of ['server_facts', 'all_local'])
      if (found.has(name)) noteVariable(this.compilation, name, found.get(name)!);
    return found;
  }

  withVariables(variables: Iterable<readonly [string, Value]>): Scope {
    const inner = new Scope(this.compilation, this.definition, this.resource, this, this);
    for (const [name, value] of variables) inner.own.set(name, value);
    return inner;
  }

  /** Runs `body` in a new frame inside `outer`, with the given captures, and puts both back afterwards. */
  inFrame(layout: VariableLayout, outer: Frame, captures: Captures | undefined, body: (scope: Scope) => Value): Value {
    const { frame, captures: outerCaptures, compilation } = this;
    compilation.enterCall();
    this.frame = new Frame(layout, outer);
    this.captures = captures;
    try {
      return body(this);
    } finally {
      this.frame = frame;
      this.captures = outerCaptures;
      compilation.leaveCall();
    }
  }

  addDefault(type: string, name: string, setting: Setting): void {
    this.compilation.typesWithDefaults.add(type);
    this.defaults ??= new Map();
    const table = this.defaults.get(type) ?? new Map<string, Setting>();
    const earlier = table.get(name);
    if (earlier) {
      throw problem('duplicate-default', `Default already defined for ${type} { ${name} }; cannot redefine`, {
        at: setting.span,
        related: [{ label: 'first defined', at: earlier.span }],
      });
    }
    this.defaults.set(type, table.set(name, setting));
  }

  /** The defaults in force here for a capitalized type, inner scopes winning. */
  defaultSettings(type: string): ReadonlyMap<string, Setting> {
    if (!this.compilation.typesWithDefaults.has(type)) return NO_SETTINGS;
    const outer = this.parent?.defaultSettings(type) ?? NO_SETTINGS;
    const own = this.defaults?.get(type);
    if (!own) return outer;
    return outer.size === 0 ? own : new Map([...outer, ...own]);
  }

  /** Whether a default here or further out, hidden or not, passes `test`. */
  hasDefault(type: string, name: string, test: (value: Value) => boolean): boolean {
    const setting = this.defaults?.get(type)?.get(name);
    return (setting !== undefined && test(setting.value)) || (this.parent?.hasDefault(type, name, test) ?? false);
  }

  defaultsFor(type: string): Map<string, Value> {
    return new Map(Array.from(this.defaultSettings(capitalizeSegments(type)), ([name, { value }]) => [name, value]));
  }
}
