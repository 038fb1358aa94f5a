/** How a command is declared. Each file in `commands/` exports one as its default. */
import { problem, type DiagnosticError, type Log } from '@bunraku/values';
import type { Section } from '../settings/settings-file.ts';
import type { Settings } from '../settings/settings.ts';
import type { SettingName } from '../settings/tables/index.ts';

/** A flag of one command. It hides a setting of the same name. */
export interface Option {
  readonly doc: string;
  /** Stands for the value in help, such as `FILE`. An option with neither this nor `choices` is a switch. */
  readonly value?: string;
  readonly choices?: readonly string[];
  /** One letter. */
  readonly short?: string;
}

export type Options = Readonly<Record<string, Option>>;

export type OptionValues<Declared extends Options> = {
  readonly [Name in keyof Declared]: Declared[Name] extends { choices: readonly (infer Choice)[] }
    ? Choice | undefined
    : Declared[Name] extends { value: string }
      ? string | undefined
      : boolean;
};

export interface Action {
  readonly doc: string;
  readonly arguments?: string;
}

export interface Invocation<Declared extends Options = Options, ActionName extends string = string> {
  /** The chosen one of the command's `actions`; empty if it has none. */
  readonly action: ActionName;
  /** As many as `arguments` allows. */
  readonly args: readonly string[];
  readonly options: OptionValues<Declared>;
  readonly settings: Settings;
  /** Shows entries at or above the log level and drops the rest. */
  readonly log: Log;
}

export interface Command<Declared extends Options = Options, ActionName extends string = string> {
  /** Follows the command's one-line summary in its help. */
  readonly description?: string;
  /** Such as `NODE REF`, `[RUN]`, `PATH...` or `[NAME...]`; the count is checked. */
  readonly arguments?: string;
  /** Words of which the first argument must be one. Each has its own `arguments`. */
  readonly actions?: Readonly<Record<ActionName, Action>>;
  /** By flag name, without the dashes. */
  readonly options?: Declared;
  /** The settings to list in its help. Every setting is accepted by every command. */
  readonly settings?: readonly SettingName[];
  /** The section of the settings file that it reads besides `[main]`. */
  readonly section: Section | ((options: OptionValues<Declared>) => Section);
  /** Sends notices to standard output, as a run does. Otherwise that stream holds only the command's result. */
  readonly logsToStdout?: boolean;
  /** Whole command lines. */
  readonly examples: readonly string[];
  /** Settings that options stand for, as `--test` does. They win over the file and lose to flags. */
  presets?(options: OptionValues<Declared>): Partial<Record<SettingName, string>>;
  /** Gives the exit status, 0 by default, and the process then ends. A thrown `problem` is shown and gives 1. */
  run(invocation: Invocation<Declared, ActionName>): Promise<number | void> | number | void;
}

export const defineCommand = <const Declared extends Options, ActionName extends string = ''>(
  command: Command<Declared, ActionName>,
): Command<Declared, ActionName> => command;

/** A mistake in the command line. */
export const usageError = (message: string, hint?: string): DiagnosticError => problem('usage', message, { hint });
