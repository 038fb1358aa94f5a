import { DiagnosticError, didYouMean, logEntryOf } from '@bunraku/values';
import { version } from '../../../package.json';
import { loadCommand } from './commands/index.ts';
import { loadSettings } from './settings/load-settings.ts';
import { Settings } from './settings/settings.ts';
import { COMMANDS, PUPPET_COMMANDS } from './shell/command-table.ts';
import { usageError, type Invocation } from './shell/command.ts';
import { bindPositionals, parseArguments } from './shell/parse-arguments.ts';
import { describeFailure } from './terminal/failure.ts';
import { createLog, terminalLog } from './terminal/logger.ts';
import { print } from './terminal/output.ts';

/** Runs one command line. It is an object so that a failure is shown with the settings known by then. */
export class CommandLine {
  private settings = new Settings();
  private name: string | undefined;

  async run([first, ...rest]: readonly string[]): Promise<number> {
    if (first === '--version' || first === '-V') {
      print(version);
      return 0;
    }
    const asksForHelp = first === undefined || ['help', '--help', '-h'].includes(first);
    const [name, words] = asksForHelp ? [rest[0], ['--help']] : [first, rest];
    if (name === undefined) {
      print((await import('./shell/help.ts')).generalHelp());
      return 0;
    }
    if (!COMMANDS.has(name)) {
      const message = name.startsWith('-') ? `Expected a command before ${name}` : `Unknown command '${name}'`;
      throw usageError(message, PUPPET_COMMANDS.get(name) ?? didYouMean(name, COMMANDS.keys()));
    }
    this.name = name;
    return this.runCommand(name, words);
  }

  showFailure(error: unknown): void {
    if (error instanceof DiagnosticError && error.diagnostic.code === 'usage') {
      const hint = error.diagnostic.hint ?? `See '${['bunraku', this.name, '--help'].filter(Boolean).join(' ')}'.`;
      error.diagnostic = { ...error.diagnostic, hint };
    }
    terminalLog(this.settings, false)(describeFailure(error, this.settings.get('trace')));
  }

  private async runCommand(name: string, words: readonly string[]): Promise<number> {
    const command = await loadCommand(name);
    const parsed = parseArguments(command, words);
    if (parsed.help) {
      print((await import('./shell/help.ts')).commandHelp(name, command));
      return 0;
    }
    const options = parsed.options as Invocation['options'];
    const { action, args } = bindPositionals(command, parsed.positionals);
    const section = typeof command.section === 'string' ? command.section : command.section(options);
    const { settings, warnings } = loadSettings({ ...command.presets?.(options), ...parsed.flags }, section);
    this.settings = settings;
    if (settings.get('path') !== 'none') process.env.PATH = settings.get('path');
    const log = createLog(settings, command.logsToStdout ?? false);
    for (const warning of warnings) log(logEntryOf(warning));
    return (await command.run({ action, args, options, settings, log })) ?? 0;
  }
}
