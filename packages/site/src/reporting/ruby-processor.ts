import fs from 'node:fs';
import path from 'node:path';
import { RubyProcess } from '@bunraku/ruby';
import { Hash, problem, type Log, type LogLevel, type Value } from '@bunraku/values';
import { findProcessor, missingProcessor, type ProcessorCode } from './find-processor.ts';
import type { ReportJob, ReportWorkerSettings } from './jobs.ts';

/** Reports of several environments take turns, and each may have its own copy of a processor. */
const MAX_RUBIES = 4;

/** Runs a module's processor, in a Ruby that is kept until the processor's file changes or it fails. */
export class RubyProcessor {
  private readonly rubies = new Map<string, RubyProcess>();

  constructor(private readonly settings: ReportWorkerSettings) {}

  process({ name, layouts, report }: ReportJob & { kind: 'ruby' }, log: Log): void {
    const code = findProcessor(name, layouts);
    if (!code) throw problem('unknown-processor', missingProcessor(name));
    const { timeoutSeconds } = this.settings;
    const ruby = this.rubyFor(name, code);
    try {
      ruby.call('process', [report], {
        deadline: timeoutSeconds > 0 ? Date.now() + timeoutSeconds * 1000 : Infinity,
        answer: (question, args) => this.answer(question, args, code, log),
      });
    } catch (error) {
      // It may have failed over a file of settings that it reads only as it loads.
      ruby.close();
      throw error;
    }
  }

  private rubyFor(name: string, { file, libraries }: ProcessorCode): RubyProcess {
    const { ino, ctimeMs } = fs.statSync(file);
    const key = JSON.stringify([file, ino, ctimeMs, libraries]);
    const known = this.rubies.get(key);
    const ruby = known?.isRunning
      ? known
      : new RubyProcess({ script: 'report.rb', args: [name, file, ...libraries], gems: true, neededBy: file });
    this.rubies.delete(key);
    this.rubies.set(key, ruby);
    for (const [oldest, unused] of [...this.rubies].slice(0, -MAX_RUBIES)) {
      unused.close();
      this.rubies.delete(oldest);
    }
    return ruby;
  }

  private answer(question: string, args: readonly Value[], code: ProcessorCode, log: Log): Value | undefined {
    const { visible, puppetVersion } = this.settings.compiler;
    const { name: environment = 'production', modulepath = [] } = code.layout ?? {};
    switch (question) {
      case 'log':
        log({ level: args[0] as LogLevel, message: args[1] as string });
        return null;
      case 'warn_once':
        log({ level: 'warning', message: args[2] as string });
        return null;
      case 'setting': {
        const known: Record<string, Value> = { ...visible, environment, puppetversion: puppetVersion, debug: false };
        return Object.hasOwn(known, args[0] as string) ? [known[args[0] as string]!] : undefined;
      }
      case 'environment': {
        const roots = code.libraries
          .map((library) => path.dirname(library))
          .map((root) => [path.basename(root), root] as const);
        return [environment, modulepath, new Hash(roots)];
      }
      default:
        throw problem('unsupported', `A report processor cannot ask for '${question}'`);
    }
  }
}
