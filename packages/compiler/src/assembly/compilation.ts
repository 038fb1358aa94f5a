import v8 from 'node:v8';
import type { ResourceSchema } from '@bunraku/catalog';
import {
  GuardedFacts,
  capitalizeSegments,
  limitExceeded,
  logEntryOf,
  problem,
  type DataType,
  type Diagnostic,
  type Hash,
  type Log,
} from '@bunraku/values';
import type { CompilationView } from '../call.ts';
import { LIMITS } from '../limits.ts';
import type { Code } from '../loader/code.ts';
import type { Definition } from '../loader/definition.ts';
import type { Environment } from '../loader/environment.ts';
import { canonicalName } from '../loader/names.ts';
import { tagsOfName } from '../loader/resource-kind.ts';
import type { CompileRequest } from '../request.ts';
import type { CompilerSettings } from '../settings.ts';
import { timeLimitExceeded } from '../time-limit.ts';
import type { ValueWatcher } from '../watcher.ts';
import { Chains } from './chains.ts';
import type { Collection } from './collector.ts';
import { Overrides } from './overrides.ts';
import type { Program } from './program.ts';
import { ResourceTable } from './resource-table.ts';
import type { Resource } from './resource.ts';
import type { Scope } from './scope.ts';
import { createTopScope, isVouchedFor, withoutUndef } from './top-scope.ts';

const CALLS_BETWEEN_CLOCK_READINGS = 1024;

/** All the mutable state of one compile. */
export class Compilation implements CompilationView {
  readonly code: Code;
  readonly node: string;
  readonly facts: Hash;
  readonly environment: Environment;
  readonly settings: CompilerSettings;
  readonly deadline: number;
  readonly log: Log;
  readonly watcher: ValueWatcher | undefined;
  readonly queries: CompileRequest['queries'];
  readonly topScope: Scope;

  readonly resourceTable = new ResourceTable();
  readonly overrides = new Overrides(this);
  readonly chains = new Chains(this);
  readonly collections: Collection[] = [];
  readonly classScopes = new Map<string, Scope>();
  /** Those for which any scope has set a default. */
  readonly typesWithDefaults = new Set<string>();
  /** Of the innermost class, node or defined resource being evaluated. */
  runningScope: Scope | undefined = undefined;
  /** The catalog's own tags. */
  readonly tags = new Set<string>();
  /** Classes, nodes and defined resources whose code may not have run yet. */
  unevaluated: Resource[] = [];
  /** The output of the template being rendered. */
  rendering = { text: '', sensitive: false };

  private readonly classNames = new Set<string>();
  private readonly warned = new Set<string>();
  private readonly states = new Map<unknown, unknown>();
  private depth = 0;
  private calls = 0;

  constructor(
    readonly program: Program,
    readonly request: CompileRequest,
    main: Definition,
  ) {
    const code = (this.code = program.code);
    this.node = request.node;
    this.log = request.log;
    this.watcher = request.watcher;
    this.queries = request.queries;
    this.environment = code.environment;
    this.settings = code.environment.settings;
    const { compileTimeoutSeconds } = this.settings;
    this.deadline = compileTimeoutSeconds > 0 ? Date.now() + compileTimeoutSeconds * 1000 : Infinity;
    const keepsName = isVouchedFor(request) && request.facts.has('clientcert');
    const facts = code.environment.settings.keepsUndefFacts ? request.facts : withoutUndef(request.facts);
    this.facts = GuardedFacts.around(keepsName ? facts : facts.copy().set('clientcert', request.node));
    for (const { name } of request.classification?.classes ?? []) this.addClass(canonicalName(name));
    this.topScope = createTopScope(this, main);
  }

  /** Every loop and recursion passes here, so this is where runaway code is stopped. Pair it with `leaveCall`. */
  enterCall(): void {
    if (this.depth >= LIMITS.callDepth) throw limitExceeded('The depth of nested calls and classes', LIMITS.callDepth);
    if (++this.calls % CALLS_BETWEEN_CLOCK_READINGS === 0) this.checkTimeAndMemory();
    this.depth++;
  }

  private checkTimeAndMemory(): void {
    if (Date.now() > this.deadline) throw timeLimitExceeded(this.settings.compileTimeoutSeconds);
    const { used_heap_size: used, heap_size_limit: limit } = v8.getHeapStatistics();
    // The limit counts the young generation, which keeps nothing for long, and takes half as much again as its space.
    const young = v8.getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    const kept = used - (young?.space_used_size ?? 0);
    if (kept < (limit - 1.5 * (young?.space_size ?? 0)) * LIMITS.heapShare) return;
    throw problem('limit-exceeded', `The compile has nearly used up its ${Math.round(limit / 2 ** 20)} MiB of memory`);
  }

  leaveCall(): void {
    this.depth--;
  }

  classScope(name: string): Scope | undefined {
    return this.classScopes.get(name);
  }

  addClass(name: string): void {
    this.classNames.add(name);
    for (const tag of tagsOfName(name)) this.tags.add(tag);
  }

  hasWarned(code: string, key: string): boolean {
    return this.warned.has(`${code} ${key}`);
  }

  warnOnce(key: string, warning: Diagnostic): void {
    if (this.hasWarned(warning.code, key)) return;
    this.warned.add(`${warning.code} ${key}`);
    this.log(logEntryOf(warning));
  }

  state<State>(create: (compilation: CompilationView) => State): State {
    let state = this.states.get(create) as State | undefined;
    if (state === undefined) this.states.set(create, (state = create(this)));
    return state;
  }

  hasFunction(name: string): boolean {
    return this.program.findFunction(name) !== undefined;
  }

  parseType(text: string, aliases?: readonly string[]): DataType {
    return this.program.parseType(text, aliases);
  }

  findResource(type: string, title: string): Resource | undefined {
    return this.resourceTable.find(capitalizeSegments(canonicalName(type)), title);
  }

  resources(): readonly Resource[] {
    return this.resourceTable.all;
  }

  classes(): readonly string[] {
    return [...this.classNames];
  }

  catalogTags(): string[] {
    return [...this.tags];
  }

  findSchema(type: string): ResourceSchema | undefined {
    return this.program.findResourceKind(type)?.schema;
  }
}
