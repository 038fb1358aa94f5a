/** Modules' facts written in Ruby. They run in a child with our own Facter, in `packages/ruby/ruby/facter`. */
import path from 'node:path';
import { RubyError, RubyProcess } from '@bunraku/ruby';
import { DiagnosticError, Hash, problem, type Log, type LogLevel, type Value } from '@bunraku/values';
import { answerAboutMachine, exceptionClassOf, type SettingSource } from '../providers/ruby/machine-questions.ts';
import { machineCodec } from '../providers/ruby/value-questions.ts';

/** Ruby 2.5 is supported, but the oldest Puppet that we replace brings 2.7, and modules are written for that. */
const OLDEST_RUBY_OF_PUPPET = /^2\.[56]\./;

export interface CustomFactContext {
  /** What Ruby's facts may read, and may outweigh: the core facts, the external ones, and `FACTER_*`. */
  readonly known: readonly [core: Hash, external: Hash, environment: Hash];
  readonly setting: SettingSource;
  /** True of a fact that is not to be resolved. */
  readonly skips: (name: string) => boolean;
  readonly timeoutSeconds: number;
  readonly log: Log;
  /** Takes a module's own mistake, which costs only its fact, as in Facter. */
  readonly failed: (subject: string, error: unknown) => void;
}

/** Throws if a fact that Puppet would have read cannot be: the catalog that followed from its absence would be wrong. */
export async function customFacts(files: readonly string[], context: CustomFactContext): Promise<Hash> {
  const libraries = [...new Set(files.map((file) => path.resolve(file, '../..')))];
  const ruby = new RubyProcess({ script: 'facter/main.rb', args: libraries, neededBy: files[0]! });

  function log(operation: string, [first, ...rest]: readonly Value[]): undefined {
    const [level, message] = operation === 'warn_once' ? ['warning', rest[1]] : [first, rest[0]];
    context.log({ level: level as LogLevel, message: message as string, source: 'Facter' });
  }
  const call = (operation: string, ...args: Value[]): Promise<Value> =>
    ruby.callAwaiting(
      operation,
      args,
      { answer: log, codec: machineCodec, exceptionClassOf, deadline: Date.now() + context.timeoutSeconds * 1000 },
      (question, details) => answerAboutMachine(question, details, context.setting, libraries),
    );

  try {
    const version = (await call('start', ...context.known)) as string;
    const isOurs = ({ className }: RubyError): boolean =>
      className === 'PuppetShim::Unsupported' || (className === 'SyntaxError' && OLDEST_RUBY_OF_PUPPET.test(version));
    const attempt = async (operation: string, target: string, subject: string): Promise<Value> => {
      try {
        return await call(operation, target);
      } catch (error) {
        if (!(error instanceof DiagnosticError)) throw error;
        if (!(error instanceof RubyError) || isOurs(error)) {
          const { message, place, hint } = error.diagnostic;
          throw problem('fact-unavailable', `Could not read ${subject} with Ruby ${version}: ${message}`, {
            at: place,
            hint,
          });
        }
        context.failed(subject, error);
        return null;
      }
    };
    for (const file of files) await attempt('load_file', file, file);
    const facts = new Hash();
    for (const name of (await call('names')) as string[]) {
      if (context.skips(name)) continue;
      const value = await attempt('resolve', name, `the fact '${name}'`);
      if (value !== null) facts.set(name, value);
    }
    return facts;
  } finally {
    ruby.close();
  }
}
