/** Modules' facts written in Ruby. They run in a child with our own Facter API, in `packages/ruby/ruby/facter`. */
import path from 'node:path';
import { RubyProcess } from '@bunraku/ruby';
import { DiagnosticError, Hash, type Log, type LogLevel, type Value } from '@bunraku/values';

export interface CustomFactContext {
  /** What Ruby's facts may read, and may outweigh: the core facts, the external ones, and `FACTER_*`. */
  readonly known: readonly [core: Hash, external: Hash, environment: Hash];
  readonly setting: (name: string) => Value | undefined;
  readonly timeoutSeconds: number;
  readonly log: Log;
  readonly failed: (subject: string, error: unknown) => void;
}

class FacterChild {
  private ruby: RubyProcess | undefined;
  /** Files and facts that ended a child; its successor leaves them out. */
  private readonly fatal = new Set<string>();

  constructor(
    private readonly files: readonly string[],
    private readonly context: CustomFactContext,
  ) {}

  resolveAll(): Hash {
    const facts = new Hash();
    try {
      for (const name of this.running().call('names', []) as string[]) {
        const value = this.attempt(this.running(), 'resolve', name, `the fact '${name}'`);
        if (value !== null) facts.set(name, value);
      }
    } finally {
      this.ruby?.close();
    }
    return facts;
  }

  private running(): RubyProcess {
    while (!this.ruby?.isRunning) {
      const args = [...new Set(this.files.map((file) => path.resolve(file, '../..')))];
      const ruby = (this.ruby = new RubyProcess({ script: 'facter/main.rb', args, neededBy: this.files[0]! }));
      ruby.call('start', [...this.context.known, [...this.fatal]], { answer: this.answer });
      for (const file of this.files) if (ruby.isRunning) this.attempt(ruby, 'load_file', file, file);
    }
    return this.ruby;
  }

  private attempt(ruby: RubyProcess, operation: string, target: string, subject: string): Value {
    if (this.fatal.has(target)) return null;
    try {
      const deadline = Date.now() + this.context.timeoutSeconds * 1000;
      return ruby.call(operation, [target], { answer: this.answer, deadline });
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      this.context.failed(subject, error);
      if (!ruby.isRunning) this.fatal.add(target);
      return null;
    }
  }

  private readonly answer = (operation: string, [first, ...rest]: readonly Value[]): Value => {
    if (operation === 'setting') {
      const value = this.context.setting(first as string);
      return value === undefined ? null : [value];
    }
    const [level, message] = operation === 'warn_once' ? ['warning', rest[1]] : [first, rest[0]];
    this.context.log({ level: level as LogLevel, message: message as string, source: 'Facter' });
    return null;
  };
}

export const customFacts = (files: readonly string[], context: CustomFactContext): Hash =>
  new FacterChild(files, context).resolveAll();
