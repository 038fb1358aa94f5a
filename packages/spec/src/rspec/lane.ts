/** One Ruby that runs specs, and the compilers that answer it. That Ruby also runs their templates and functions. */
import { FACTER_VERSION, gatherFacts } from '@bunraku/agent/facts';
import { describeNativeType } from '@bunraku/catalog';
import type { Call, CompileResult, CompilerSettings, RubyPeer } from '@bunraku/compiler';
import type { Caller } from '@bunraku/ruby';
import { NodeCompiler, type CompileOptions } from '@bunraku/site/worker';
import { DiagnosticError, Hash, identityOf, problem, type DataType, type Log, type Value } from '@bunraku/values';
import { catalogFields, explanation, graphFields, type Relation } from './catalog-answers.ts';
import { compileError, functionError, UNSUPPORTED } from './puppet-error.ts';
import { choicesOf, nodeOf, readRequest, versionOf, type Request } from './request.ts';
import { signatureMismatch, type Form } from './signature-mismatch.ts';
import { missingGem, startSpecRuby, withGemNamed } from './spec-ruby.ts';

/** One for each set of settings, which a spec may change for every example. */
const MAX_COMPILERS = 8;

/** Plain data, the same for every lane of a run. */
export interface LaneSetup {
  readonly settings: CompilerSettings;
  /** RSpec's own. */
  readonly args: readonly string[];
  /** A folder that lasts for the run. */
  readonly scratch: string;
  readonly seed: number;
  readonly notesReads: boolean;
}

export type Reads = Map<string, Set<string>>;

export interface LaneResult {
  readonly status: number;
  /** The spec files that were loaded, and whether each compiles anything. */
  readonly files: readonly (readonly [string, boolean])[];
  /** By spec file, the paths that its compiles looked at, if they were to be noted. */
  readonly reads: Reads;
}

/** Is told the number of examples, and says whether any helper was started. */
export type StartHelpers = (examples: number) => boolean;

const exceptionClassOf = (error: unknown): string | undefined =>
  error instanceof DiagnosticError && error.diagnostic.code === 'needs-a-compile' ? UNSUPPORTED : undefined;

export class Lane {
  private readonly ruby = startSpecRuby();
  private readonly compilers = new Map<string, NodeCompiler>();
  /** The graph is nearly always asked of the newest catalog. */
  private newest: { readonly request: Value; readonly result: CompileResult } | undefined;
  private readonly reads: Reads = new Map();
  private reader: Request['reader'] = null;
  private lent: Call | undefined;
  private lastError: unknown;
  private fatal: DiagnosticError | undefined;

  /** Without `startHelpers` it is a helper itself. */
  constructor(
    private readonly setup: LaneSetup,
    private readonly startHelpers?: StartHelpers,
  ) {}

  async run(): Promise<LaneResult> {
    const { settings, args, scratch, seed, notesReads } = this.setup;
    const isHelper = !this.startHelpers;
    const overlays = Hash.of(settings.moduleOverlays ?? {});
    const setup = Hash.of({ scratch, seed, overlays, isHelper, notesReads, facterVersion: FACTER_VERSION });
    const caller = { answer: this.answer, exceptionClassOf };
    try {
      const ended = await this.ruby.callAwaiting('run_specs', [setup, args], caller, async (question, details) =>
        question === 'machine_facts' ? this.machineFacts() : (this.answer(question, details) ?? null),
      );
      const [status, files] = ended as [number, [string, boolean][]];
      const endsWell =
        isHelper ||
        (await this.ruby.leaveBy('finish').then(
          () => true,
          () => false,
        ));
      return { status: status || (endsWell ? 0 : 1), files, reads: this.reads };
    } catch (error) {
      throw this.fatal ?? withGemNamed(error);
    } finally {
      this.ruby.close();
    }
  }

  /** What may be asked at any time, even while a scope is lent. */
  private readonly questions: Readonly<Record<string, (...details: never[]) => Value>> = {
    compile: (given: Value) =>
      this.logged(given, (request, log) => catalogFields(this.compile(given, log), request.exported)),
    lend_scope: (given: Value) =>
      this.logged(given, (request, log) => {
        const options = { ...this.optionsFor(request, log), evaluate: true };
        this.compilerFor(request, true).withNode(nodeOf(request), versionOf(request, true), options, (call) =>
          (this.lent = call).scope.callFunction('bunraku_spec::lend_scope', [], undefined),
        );
        return [];
      }),
    graph: (given: Value, relations: Relation[]) => {
      const isNewest = this.newest && identityOf(this.newest.request) === identityOf(given);
      return graphFields(isNewest ? this.newest!.result : this.compile(given), relations);
    },
    explain: (given: Value, type: string, title: string, names: string[]) =>
      explanation(this.compile(given), type, title, names),
    function_error: () => functionError(this.lastError as DiagnosticError),
    signature_mismatch: (name: string, forms: Form[], aliases: string[], args: Value[], hasBlock: boolean) => {
      const parseType = (text: string): DataType => this.lent!.compilation.parseType(text, aliases);
      return signatureMismatch(name, forms, { args, hasBlock, parseType });
    },
    native_providers: () => null,
    start_helpers: (examples: number) => this.startHelpers!(examples),
    missing_gem: (gem: string) => {
      this.ruby.close();
      throw (this.fatal = missingGem(gem));
    },
  };

  private readonly answer: NonNullable<Caller['answer']> = (question, details) => {
    if (Object.hasOwn(this.questions, question)) return this.questions[question]!(...(details as never[]));
    const [subject] = details as string[];
    switch (question) {
      case 'setting':
        return this.setting(subject!);
      case 'built_in_type':
        return describeNativeType(subject!);
      case 'environment':
        return ['rp_env', [], []];
      case 'place':
        return [];
      case 'legacy_function':
      case 'warn_once':
        return null;
      default:
        throw problem('needs-a-compile', `Outside a catalog's or a function's spec, '${question}'`);
    }
  };

  /** Ruby is busy with the call that asked for the compile, so nothing is left unanswered in it and it is not closed. */
  private readonly peer: RubyPeer = {
    isRunning: true,
    close: () => undefined,
    post: (operation) => void this.ruby.call(operation, []),
    call: (operation, args, caller) =>
      this.ruby.call(operation, args, {
        ...caller,
        answer: (question, details) => {
          try {
            return (Object.hasOwn(this.questions, question) ? this.answer : caller!.answer!)(question, details);
          } catch (error) {
            throw (this.lastError = error);
          }
        },
      }),
  };

  /** One that lends scopes must not know results from catalogs, which mocks would change. */
  private compilerFor(request: Request, lendsScope = false): NodeCompiler {
    // A warm compiler cannot tell which spec file needs the code that it has loaded.
    if (request.reader !== this.reader) this.compilers.clear();
    this.reader = request.reader;
    const choices = choicesOf(request);
    const key = JSON.stringify([choices, lendsScope]);
    if (!this.compilers.has(key)) {
      const visible = { ...this.setup.settings.visible, ...choices.visible };
      // The time limit could not end a compile without leaving Ruby in the middle of a conversation.
      const settings = { ...this.setup.settings, ...choices, visible, compileTimeoutSeconds: 0 };
      if (this.compilers.size === MAX_COMPILERS) this.compilers.delete(this.compilers.keys().next().value!);
      this.compilers.set(key, new NodeCompiler(settings, { ruby: this.peer, supervised: true }));
    }
    return this.compilers.get(key)!;
  }

  private optionsFor({ code, reader }: Request, log: Log): CompileOptions {
    if (reader === null) return { log, manifest: { code } };
    const paths = this.reads.get(reader) ?? new Set();
    this.reads.set(reader, paths);
    return { log, manifest: { code }, onRead: (path) => void paths.add(path) };
  }

  private compile(given: Value, log: Log = () => undefined): CompileResult {
    const request = readRequest(given);
    const options = { ...this.optionsFor(request, log), explain: true };
    const result = this.compilerFor(request).compile(nodeOf(request), versionOf(request), options);
    this.newest = { request: given, result };
    return result;
  }

  /** What was logged, the error if there was one, and then the work's own fields. */
  private logged(given: Value, work: (request: Request, log: Log) => Value[]): Value {
    const request = readRequest(given);
    const logs: Value[] = [];
    try {
      return [logs, [], ...work(request, ({ level, message, source = null }) => logs.push([level, message, source]))];
    } catch (error) {
      if (!(error instanceof DiagnosticError) || !this.ruby.isRunning) throw error;
      return [logs, compileError(error, request.node)];
    }
  }

  private setting(name: string): Value {
    const { visible, puppetVersion, strict } = this.setup.settings;
    const known: Record<string, Value> = {
      ...visible,
      strict,
      puppetversion: puppetVersion,
      debug: false,
      tasks: false,
    };
    return Object.hasOwn(known, name) ? [known[name]!] : null;
  }

  private machineFacts(): Promise<Hash> {
    const { visible, puppetVersion } = this.setup.settings;
    return gatherFacts({ certname: String(visible.certname), puppetVersion, lenient: true, log: () => undefined });
  }
}
