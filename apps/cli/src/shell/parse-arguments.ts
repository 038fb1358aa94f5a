import { parseArgs } from 'node:util';
import { closestName, didYouMean } from '@bunraku/values';
import type { Setting } from '../settings/declare.ts';
import { findSetting, SETTING_NAMES, SETTINGS, type SettingName } from '../settings/tables/index.ts';
import { usageError, type Command, type Option } from './command.ts';

export interface ParsedArguments {
  readonly help: boolean;
  readonly positionals: readonly string[];
  readonly options: Readonly<Record<string, string | boolean | undefined>>;
  readonly flags: Partial<Record<SettingName, string>>;
}

const SHORT_SETTINGS = { verbose: 'v', debug: 'd' };

const takesValue = ({ value, choices }: Option): boolean => value !== undefined || choices !== undefined;

const canBeOff = (setting: Setting): boolean =>
  setting.placeholder === undefined || setting.default === 'false' || (setting.choices?.includes('false') ?? false);

/** As in Puppet, a flag may be spelt with hyphens or with underscores. */
const spellings = (name: string): string[] => [name.replaceAll('-', '_'), name.replaceAll('_', '-')];

function tokenize(command: Command, words: readonly string[]): NonNullable<ReturnType<typeof parseArgs>['tokens']> {
  const known: Record<string, { type: 'string' | 'boolean'; short?: string }> = {};
  const declare = (name: string, valued: boolean, short?: string): void => {
    for (const spelling of spellings(name)) {
      known[spelling] = { type: valued ? 'string' : 'boolean', ...(short && { short }) };
    }
  };
  for (const name of SETTING_NAMES) {
    const { placeholder, aliases = [] } = SETTINGS[name];
    for (const alias of [name, ...aliases]) declare(alias, placeholder !== undefined);
  }
  for (const [name, short] of Object.entries({ ...SHORT_SETTINGS, help: 'h' })) declare(name, false, short);
  for (const [name, option] of Object.entries(command.options ?? {})) declare(name, takesValue(option), option.short);
  return parseArgs({ args: [...words], options: known, strict: false, tokens: true }).tokens;
}

/** The word after a flag is not its value if it is itself a flag. */
function requireValue(token: { rawName: string; value?: string; inlineValue?: boolean }): string {
  const { rawName, value, inlineValue } = token;
  if (value === undefined || (!inlineValue && /^--\w[\w-]*(=|$)/.test(value))) {
    throw usageError(`${rawName} needs a value`);
  }
  return value;
}

function optionValue(option: Option, token: Parameters<typeof requireValue>[0]): string | boolean {
  if (!takesValue(option)) {
    if (token.value !== undefined) throw usageError(`${token.rawName} takes no value`);
    return true;
  }
  const value = requireValue(token);
  if (option.choices && !option.choices.includes(value)) {
    const message = `${token.rawName} must be one of ${option.choices.join(', ')}, not '${value}'`;
    throw usageError(message, didYouMean(value, option.choices));
  }
  return value;
}

/** Sorts a command's words into its own options, settings and the rest. An unknown flag is an error. */
export function parseArguments(command: Command, words: readonly string[]): ParsedArguments {
  const declared = Object.entries(command.options ?? {});
  const options: Record<string, string | boolean | undefined> = Object.fromEntries(
    declared.map(([name, option]) => [name, takesValue(option) ? undefined : false]),
  );
  const flags: Partial<Record<SettingName, string>> = {};
  const positionals: string[] = [];
  let help = false;

  for (const token of tokenize(command, words)) {
    if (token.kind === 'positional') positionals.push(token.value);
    if (token.kind !== 'option') continue;
    const word = token.name.replaceAll('-', '_');
    const own = declared.find(([name]) => spellings(name).includes(word));
    const setting = findSetting(word);
    const negated = word.startsWith('no_') && token.value === undefined ? findSetting(word.slice(3)) : undefined;
    if (word === 'help') help = true;
    else if (own) options[own[0]] = optionValue(own[1], token);
    else if (setting) flags[setting] = SETTINGS[setting].placeholder ? requireValue(token) : (token.value ?? 'true');
    else if (negated && canBeOff(SETTINGS[negated])) flags[negated] = 'false';
    else {
      const closest = closestName(token.name, [...declared.map(([name]) => name), ...SETTING_NAMES]);
      throw usageError(`Unknown flag ${token.rawName}`, closest && `Did you mean --${closest}?`);
    }
  }
  return { help, positionals, options, flags };
}

function checkCount(pattern: string | undefined, args: readonly string[]): void {
  const expected = pattern?.split(' ') ?? [];
  const missing = expected.filter((word) => !word.startsWith('['))[args.length];
  if (missing !== undefined) throw usageError(`Missing argument ${missing.replace('...', '')}`);
  const extra = pattern?.includes('...') ? undefined : args[expected.length];
  if (extra !== undefined) throw usageError(`Unexpected argument '${extra}'`);
}

/** Splits off the command's action, if it has any, and checks the number of arguments. */
export function bindPositionals(
  command: Command,
  positionals: readonly string[],
): { action: string; args: readonly string[] } {
  if (!command.actions) {
    checkCount(command.arguments, positionals);
    return { action: '', args: positionals };
  }
  const names = Object.keys(command.actions);
  const [action = '', ...args] = positionals;
  if (!names.includes(action)) {
    const given = action === '' ? 'Missing action' : `Unknown action '${action}'`;
    throw usageError(`${given}: expected one of ${names.join(', ')}`, didYouMean(action, names));
  }
  checkCount(command.actions[action]?.arguments, args);
  return { action, args };
}
