import type { Host } from '@bunraku/host';
import { bytesAsBinary, logEntryOf, type Value } from '@bunraku/values';
import { catalogOf } from './assembly/catalog-form.ts';
import { Compilation } from './assembly/compilation.ts';
import { provenanceOf, queryProvenanceOf } from './assembly/provenance.ts';
import type { Call } from './call.ts';
import { evaluateManifests } from './evaluator/phases.ts';
import { resolveNow } from './functions/flow.ts';
import { programOf } from './linker/linked-program.ts';
import { catalogVersion, Environments } from './loader/environments.ts';
import type { CompileRequest, CompileResult } from './request.ts';
import type { RubyPeer } from './ruby/host.ts';
import { compileUntilThawed, rubyHostOf, shareRubyHost } from './ruby/index.ts';
import { Jump } from './runtime/control-flow.ts';
import { located } from './runtime/located.ts';
import type { CompilerSettings } from './settings.ts';
import { withinTimeLimit } from './time-limit.ts';

const NO_MANIFEST = { code: '' };

const topCall = (compilation: Compilation): Call => ({ compilation, scope: compilation.topScope, span: undefined });

export interface CompilerOptions {
  /** A supervisor ends the thread if a compile overruns, which spares each compile a watchdog thread of its own. */
  readonly supervised?: boolean | undefined;
  /** Runs modules' Ruby, in place of a child of the compiler's own. */
  readonly ruby?: RubyPeer | undefined;
  /** Compilers with the same owner share one Ruby and its known results. They must show Ruby the same settings. */
  readonly owner?: object | undefined;
}

/** Compiles catalogs. It keeps parsed code and a Ruby process between compiles, and notices when files change. */
export class Compiler {
  private environments: Environments;

  constructor(
    private readonly settings: CompilerSettings,
    private readonly host: Host,
    private readonly options: CompilerOptions = {},
  ) {
    this.environments = new Environments(settings, host);
    if (options.owner) shareRubyHost(this.environments.files, options.owner);
    if (options.ruby) rubyHostOf(this.environments.files).process = options.ruby;
  }

  compile(request: CompileRequest): CompileResult {
    const compile = (): CompileResult =>
      this.run(request, (compilation) => {
        evaluateManifests(compilation);
        const result = catalogOf(compilation, request.version ?? catalogVersion(compilation.environment));
        if (!request.explain) return result;
        return { ...result, provenance: () => provenanceOf(compilation), queries: queryProvenanceOf(compilation) };
      });
    if (this.options.supervised) return compile();
    return withinTimeLimit(this.settings.compileTimeoutSeconds, compile, () => {
      this.close();
      this.environments = new Environments(this.settings, this.host);
    });
  }

  /** Calls back in a node's top scope. Its manifests run first only if `evaluate` asks for it. */
  withNode<Result>(request: CompileRequest, use: (call: Call) => Result, { evaluate = false } = {}): Result {
    return this.run(evaluate ? request : { ...request, manifest: NO_MANIFEST }, (compilation) => {
      if (evaluate) evaluateManifests(compilation);
      return use(topCall(compilation));
    });
  }

  /** The value with every Deferred in it, at any depth, replaced by its result. */
  resolveDeferred(value: Value, request: CompileRequest): Value {
    return this.withNode(request, (call) => {
      rubyHostOf(this.environments.files).localFacts = request.facts;
      return bytesAsBinary(resolveNow(call, value));
    });
  }

  /** Ends the Ruby process. */
  close(): void {
    this.environments.close();
    rubyHostOf(this.environments.files).close();
  }

  private run<Result>(request: CompileRequest, use: (compilation: Compilation) => Result): Result {
    const { files } = this.environments;
    files.onUse = request.onRead;
    const own = this.environments.codeFor(request.classification?.environment ?? request.environment, request);
    const code = request.manifest ? own.sharedWithOtherManifests() : own;
    try {
      return compileUntilThawed(code.environment, request.log, (log) => {
        try {
          return use(new Compilation(programOf(code), { ...request, log }, own.main));
        } finally {
          rubyHostOf(files).endCompile();
        }
      });
    } catch (error) {
      if (error instanceof Jump) throw error.misplaced();
      throw located(error, undefined);
    } finally {
      files.onUse = undefined;
      // What earlier compiles made of these is used without another look at them.
      if (request.onRead) for (const file of code.environment.reads()) request.onRead(file);
      for (const warning of code.warnings.splice(0)) request.log(logEntryOf(warning));
    }
  }
}
