/** The Ruby child of one compiler. It serves every environment, since no module's code leaves anything in it. */
import { describeNativeType } from '@bunraku/catalog';
import type { FileCache } from '@bunraku/host';
import { RubyProcess, type Caller } from '@bunraku/ruby';
import { DiagnosticError, Hash, type Value } from '@bunraku/values';
import { ANYTHING, THE_PLACE, type Environment } from '../loader/environment.ts';
import type { CompilerSettings } from '../settings.ts';
import { KnownResults } from './known-results.ts';
import { rubyFilesOf } from './ruby-files.ts';

export const isDebugging = ({ visible }: CompilerSettings): boolean =>
  visible.debug === true || visible.log_level === 'debug';

const isCrash = (error: unknown): boolean =>
  error instanceof DiagnosticError && error.diagnostic.code === 'ruby-crashed';

/** A Ruby that serves the stand-in's operations. */
export type RubyPeer = Pick<RubyProcess, 'call' | 'post' | 'close' | 'isRunning'>;

export class RubyHost {
  /** Undefined for the rest of a compile in which a module has changed what pure code relies on. */
  known: KnownResults | undefined;
  /** Set while a Deferred value is resolved, on the node that these facts describe. */
  localFacts: Hash | undefined = undefined;

  /** Started when first needed, unless one has been put here. */
  process: RubyPeer | undefined = undefined;

  private readonly lasting = new KnownResults();
  /** Whether Ruby has been heard from in this compile. */
  private engaged = false;

  constructor() {
    this.known = this.lasting;
  }

  /** Starts Ruby if need be. `neededBy` is what the message names if Ruby is missing. */
  call(neededBy: string, operation: string, args: readonly Value[], caller: Caller): Value {
    if (this.engaged) return this.process!.call(operation, args, caller);
    const wasIdle = this.process?.isRunning;
    if (!wasIdle) this.process = new RubyProcess({ script: 'compile.rb', neededBy });
    const answer: Caller['answer'] = (question, details) => {
      this.engaged = true;
      return caller.answer!(question, details);
    };
    try {
      return this.process!.call(operation, args, { ...caller, answer });
    } catch (error) {
      // A child that died while it was idle is no fault of this compile.
      if (wasIdle && !this.engaged && isCrash(error)) return this.call(neededBy, operation, args, caller);
      throw error;
    } finally {
      this.engaged = true;
    }
  }

  /** For questions about code alone, whose answers outlast the compile that first asked. */
  callAbout(environment: Environment, neededBy: string, operation: string, args: readonly Value[]): Value {
    const { compileTimeoutSeconds } = environment.settings;
    return this.call(neededBy, operation, args, {
      deadline: compileTimeoutSeconds === 0 ? Infinity : Date.now() + compileTimeoutSeconds * 1000,
      answer: (question, details) => this.answer(environment, question, details),
    });
  }

  /** Answers what needs no compile. */
  answer(environment: Environment, question: string, [subject]: readonly Value[]): Value | undefined {
    switch (question) {
      case 'library_folders':
        return rubyFilesOf(environment).folders;
      case 'local_facts':
        return this.localFacts;
      case 'patched':
        this.known = undefined;
        environment.note(ANYTHING);
        return null;
      case 'watch':
        for (const file of subject as string[]) environment.watch(file);
        return null;
      case 'follows_reads':
        return environment.files.onUse !== undefined;
      case 'opened':
        environment.note((subject as string | null) ?? ANYTHING);
        return null;
      case 'sees_place':
        environment.note(THE_PLACE);
        return null;
      case 'setting':
        if (subject === 'environment') environment.note(THE_PLACE);
        return settingOf(environment, subject as string);
      case 'environment': {
        environment.note(THE_PLACE);
        const roots = new Hash(Array.from(environment.modules, ([name, { root }]) => [name, root]));
        return [environment.name, environment.layout.modulepath, roots];
      }
      case 'built_in_type':
        return describeNativeType(subject as string);
      // What a type says, looks for or is refused as it loads belongs to no compile.
      case 'legacy_function':
      case 'log':
      case 'thaw':
      case 'warn_once':
        return null;
      default:
        throw new Error(`Ruby asked '${question}', which needs a compile`);
    }
  }

  /** Has Ruby forget the compile, without waiting for it. */
  endCompile(): void {
    const { engaged } = this;
    this.engaged = false;
    this.localFacts = undefined;
    this.known = this.lasting;
    try {
      if (engaged && this.process?.isRunning) this.process.post('end_compile');
    } catch (error) {
      if (this.process!.isRunning) throw error;
    }
  }

  close(): void {
    this.process?.close();
  }
}

/** Wrapped in an array, to tell a setting without a value from an unknown one. */
function settingOf({ name: environment, settings }: Environment, name: string): Value | undefined {
  const { visible, strict, strictVariables, puppetVersion } = settings;
  const known: Readonly<Record<string, Value>> = {
    tasks: false,
    ...visible,
    environment,
    strict,
    strict_variables: strictVariables,
    puppetversion: puppetVersion,
    debug: isDebugging(settings),
  };
  return Object.hasOwn(known, name) ? [known[name]!] : undefined;
}

const hosts = new WeakMap<object, RubyHost>();

function hostOf(owner: object): RubyHost {
  let host = hosts.get(owner);
  if (!host) hosts.set(owner, (host = new RubyHost()));
  return host;
}

/** `files` stands for the compiler, whose environments all share it. */
export const rubyHostOf = (files: FileCache): RubyHost => hostOf(files);

export function shareRubyHost(files: FileCache, owner: object): void {
  hosts.set(files, hostOf(owner));
}
