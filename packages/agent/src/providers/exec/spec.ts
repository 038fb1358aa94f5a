import { flatten, isArray, rubyString, Sensitive, type Log, type Value } from '@bunraku/values';
import { accountOf, ParameterReader } from '../parameter-reader.ts';
import type { Resource } from '../provider.ts';

const DEFAULT_TIMEOUT_SECONDS = 300;
const NUMBER = /^-?\d*\.?\d+$/;

/** A line for the shell, or a program and its arguments. */
export type Command = string | readonly string[];

export interface ExecSpec {
  readonly resource: Resource;
  readonly warn: (message: string) => void;
  readonly command: Command;
  readonly refresh: Command | undefined;
  readonly unless: readonly Command[];
  readonly onlyif: readonly Command[];
  readonly creates: readonly string[];
  readonly refreshOnly: boolean;
  readonly returns: readonly string[];
  /** The `shell` provider takes any line; `posix` wants it to start with a program. */
  readonly provider: 'posix' | 'shell';
  readonly path: readonly string[] | undefined;
  readonly environment: readonly string[];
  readonly cwd: string | undefined;
  readonly user: string | undefined;
  readonly group: string | undefined;
  readonly umask: number | undefined;
  readonly timeout: number;
  readonly tries: number;
  readonly trySleep: number;
  readonly logOutput: 'true' | 'false' | 'on_failure';
  /** If any of its commands is Sensitive, all of them and their output are hidden. */
  readonly secret: boolean;
}

export function programOf(command: Command): string {
  if (typeof command !== 'string') return command[0]!;
  const [, double, single] = /^"([^"]+)"|^'([^']+)'/.exec(command) ?? [];
  return double ?? single ?? command.split(' ', 1)[0]!;
}

/** Of a list, Puppet takes the first. */
function timeoutOf(reader: ParameterReader): number {
  if (!reader.has('timeout')) return DEFAULT_TIMEOUT_SECONDS;
  const [seconds] = reader.allMatching('timeout', NUMBER, 'a number')!;
  if (seconds === undefined) throw reader.unexpected('timeout', 'a number');
  return Math.max(0, Number(seconds));
}

export function readExec(resource: Resource, log: Log): ExecSpec {
  const reader = new ParameterReader(resource);
  const { parameters, sensitive } = resource;
  const provider = reader.choice('provider', ['posix', 'shell']) ?? 'posix';
  const path = reader.searchPath('path');
  let secret = ['command', 'unless', 'onlyif', 'refresh'].some((name) => sensitive.has(name));

  const wordsOf = (name: string, value: Value): string[] =>
    flatten(value).flatMap((word, position) => {
      if (typeof word === 'string') return word;
      if (word instanceof Sensitive) {
        secret = true;
        return position === 0 || isArray(word.value) ? wordsOf(name, word.value) : rubyString(word.value);
      }
      // As in Puppet, an argument may be any value, and `undef` is an empty one.
      if (position > 0) return rubyString(word);
      throw reader.invalid(name, 'expects a string or an array of strings');
    });
  const commandOf = (name: string, value: Value): Command => {
    if (isArray(value) && isArray(value[0])) throw reader.invalid(name, 'expects a program as the first element');
    const words = wordsOf(name, value);
    if (words.length === 0) throw reader.invalid(name, 'expects a command, got an empty array');
    const command = isArray(value instanceof Sensitive ? value.value : value) ? words : words[0]!;
    if (provider === 'posix' && !path && !programOf(command).startsWith('/')) {
      const program = secret ? 'the command' : `'${programOf(command)}'`;
      throw reader.invalid(name, `${program} is not qualified and no path was specified. Qualify it, or set path`);
    }
    return command;
  };
  const checksOf = (name: string): Command[] => {
    const value = parameters.get(name) ?? [];
    return (isArray(value) ? value : [value]).map((check) => commandOf(name, check));
  };

  const environment = reader.strings('environment') ?? [];
  if (!environment.every((setting) => /\w=/.test(setting))) throw reader.invalid('environment', 'expects NAME=VALUE');
  // The number 077 is 63, which would pass for another mask.
  const umask = reader.string('umask', /^0?[0-7]{1,4}$/, "an octal mask in a string, such as '022'");
  const [user, group] = ['user', 'group'].map((name) => reader.text(name));
  return {
    resource,
    warn: (message) => log({ level: 'warning', source: resource.ref, message }),
    provider,
    path,
    environment,
    command: commandOf('command', parameters.get('command') ?? resource.title),
    refresh: reader.has('refresh') ? commandOf('refresh', parameters.get('refresh')!) : undefined,
    unless: checksOf('unless'),
    onlyif: checksOf('onlyif'),
    creates: reader.strings('creates', /^\//, 'a fully qualified path') ?? [],
    refreshOnly: reader.boolean('refreshonly') ?? false,
    returns: reader.texts('returns') ?? ['0'],
    cwd: reader.absolutePath('cwd'),
    user: user && accountOf(user),
    group: group && accountOf(group),
    umask: umask === undefined ? undefined : Number.parseInt(umask, 8),
    timeout: timeoutOf(reader),
    tries: reader.integer('tries', 1) ?? 1,
    trySleep: Number(reader.matching('try_sleep', /^\d*\.?\d+$/, 'a number that is not negative') ?? 0),
    logOutput: reader.choice('logoutput', ['true', 'false', 'on_failure']) ?? 'on_failure',
    secret,
  };
}
