/** Completion scripts, written from the commands' own declarations. */
import { SETTING_NAMES, SETTINGS } from '../settings/tables/index.ts';
import { COMMANDS } from './command-table.ts';
import type { Command } from './command.ts';

export type Commands = ReadonlyMap<string, Command>;

type Choices = readonly (readonly [flag: string, choices: readonly string[]])[];

const settingFlags = (): string[] =>
  SETTING_NAMES.flatMap((name) => (SETTINGS[name].default === 'true' ? [name, `no-${name}`] : [name]));

const choicesAmong = (declared: Readonly<Record<string, { readonly choices?: readonly string[] }>> = {}): Choices =>
  Object.entries(declared).flatMap(([flag, { choices }]) => (choices ? [[flag, choices] as const] : []));

const dashed = (names: readonly string[]): string => names.map((name) => `--${name}`).join(' ');

function bash(commands: Commands): string {
  const cases = (command: string, choices: Choices): string[] =>
    choices.map(([flag, words]) => `    ${command}:--${flag}) words='${words.join(' ')}' ;;`);
  const all = [...commands];
  return [
    '_bunraku() {',
    '  local current=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} words= flags= actions=',
    '  case $command in',
    ...all.map(
      ([name, { options = {}, actions = {} }]) =>
        `    ${name}) flags='${dashed(Object.keys(options))}' actions='${Object.keys(actions).join(' ')}' ;;`,
    ),
    '  esac',
    '  case $command:${COMP_WORDS[COMP_CWORD-1]} in',
    ...all.flatMap(([name, { options }]) => cases(name, choicesAmong(options))),
    ...cases('*', choicesAmong(SETTINGS)),
    '  esac',
    `  if ((COMP_CWORD == 1)); then words='${[...commands.keys()].join(' ')} --help --version'`,
    `  elif [[ $current == -* ]]; then words="$flags --help ${dashed(settingFlags())}"`,
    '  elif ((COMP_CWORD == 2)); then words=$actions',
    '  fi',
    '  COMPREPLY=($(compgen -W "$words" -- "$current"))',
    '}',
    'complete -o default -F _bunraku bunraku',
  ].join('\n');
}

function fish(commands: Commands): string {
  const quoted = (text: string): string => `'${text.replaceAll(/['\\]/g, '\\$&')}'`;
  const flag = (name: string, doc: string, valued: boolean, choices?: readonly string[]): string =>
    `-l ${name} -d ${quoted(doc)}${choices ? ` -x -a '${choices.join(' ')}'` : valued ? ' -r' : ''}`;
  const ofCommands = [...commands].flatMap(([name, { options = {}, actions = {} }]) => {
    const within = `-n '__fish_seen_subcommand_from ${name}'`;
    return [
      `-n __fish_use_subcommand -f -a ${name} -d ${quoted(COMMANDS.get(name)!)}`,
      ...Object.entries(actions).map(([word, { doc }]) => `${within} -a ${word} -d ${quoted(doc)}`),
      ...Object.entries(options).map(([word, o]) => `${within} ${flag(word, o.doc, Boolean(o.value), o.choices)}`),
    ];
  });
  const ofSettings = Object.entries(SETTINGS).map(([name, { doc, placeholder, choices }]) =>
    flag(name, doc, placeholder !== undefined, choices),
  );
  return [...ofCommands, ...ofSettings].map((line) => `complete -c bunraku ${line}`).join('\n');
}

export const COMPLETION_SCRIPTS = {
  bash,
  zsh: (commands: Commands): string => `autoload -U +X bashcompinit && bashcompinit\n${bash(commands)}`,
  fish,
};
