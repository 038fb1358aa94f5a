/** The Ruby child of one environment. It ends with the environment, so changed Ruby is never served stale. */
import { builtinSchemas } from '@bunraku/catalog';
import { RubyProcess } from '@bunraku/ruby';
import { Hash, type Value } from '@bunraku/values';
import type { Environment } from '../loader/environment.ts';
import type { CompilerSettings } from '../settings.ts';
import { rubyFilesOf } from './ruby-files.ts';

export const isDebugging = ({ visible }: CompilerSettings): boolean =>
  visible.debug === true || visible.log_level === 'debug';

/** A running child, with what this side remembers of its state. */
export class Child {
  private readonly memory = new Map<unknown, unknown>();

  constructor(readonly process: RubyProcess) {}

  /** State that is lost with the process. `create` is both the key and the maker. */
  remembered<State>(create: () => State): State {
    if (!this.memory.has(create)) this.memory.set(create, create());
    return this.memory.get(create) as State;
  }
}

class RubyHost {
  private child: Child | undefined = undefined;

  constructor(private readonly environment: Environment) {}

  /** Starts Ruby unless it is running. `neededBy` is what the message names if Ruby is missing. */
  connect(neededBy: string): Child {
    if (!this.child?.process.isRunning) {
      const args = rubyFilesOf(this.environment).folders;
      this.child = new Child(new RubyProcess({ script: 'compile.rb', args, neededBy }));
    }
    return this.child;
  }

  /** For questions about code alone, whose answers outlast the compile that first asked. */
  call(neededBy: string, operation: string, args: readonly Value[]): Value {
    const { compileTimeoutSeconds } = this.environment.settings;
    return this.connect(neededBy).process.call(operation, args, {
      deadline: compileTimeoutSeconds === 0 ? Infinity : Date.now() + compileTimeoutSeconds * 1000,
      answer: (question, details) => this.answer(question, details),
    });
  }

  /** Answers what needs no compile. */
  answer(question: string, [subject]: readonly Value[]): Value | undefined {
    const { environment } = this;
    switch (question) {
      case 'watch':
        for (const file of subject as string[]) environment.watch(file);
        return null;
      case 'setting':
        return this.setting(subject as string);
      case 'environment': {
        const roots = new Hash(Array.from(environment.modules, ([name, { root }]) => [name, root]));
        return [environment.name, environment.layout.modulepath, roots];
      }
      case 'legacy_function_file':
        return rubyFilesOf(environment).findLegacyFunction(subject as string);
      case 'built_in_type': {
        const schema = builtinSchemas.get(subject as string);
        return schema && [Array.from(schema.attributes, ([name, { kind }]) => [name, kind]), schema.namevars];
      }
      // What a type says as it loads belongs to no compile.
      case 'log':
      case 'warn_once':
        return null;
      default:
        throw new Error(`Ruby asked '${question}', which needs a compile`);
    }
  }

  close(): void {
    this.child?.process.close();
  }

  /** Wrapped in an array, to tell a setting without a value from an unknown one. */
  private setting(name: string): Value | undefined {
    const { name: environment, settings } = this.environment;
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
}

const createHost = (environment: Environment): RubyHost => new RubyHost(environment);

export const hostOf = (environment: Environment): RubyHost => environment.shared(createHost);
