import type { Setting } from '../settings/declare.ts';
import { SETTINGS, type SettingName } from '../settings/tables/index.ts';
import { TEXT_WIDTH, wrap } from '../terminal/output.ts';
import { COMMANDS } from './command-table.ts';
import type { Command, Option } from './command.ts';

const MAX_TERM_WIDTH = 32;
const COMMON_SETTINGS: readonly SettingName[] = ['confdir', 'vardir', 'ssldir', 'verbose', 'debug'];

export type Row = readonly [term: string, doc: string];

function definitions(heading: string, rows: readonly Row[]): string[] {
  if (rows.length === 0) return [];
  const width = Math.max(0, ...rows.map(([term]) => term.length).filter((length) => length <= MAX_TERM_WIDTH));
  const indent = ' '.repeat(width + 4);
  const lines = rows.map(([term, doc]) => {
    const lead = term.length > width ? `  ${term}\n${indent}` : `  ${term.padEnd(width)}  `;
    return lead + wrap(doc, TEXT_WIDTH - indent.length).join(`\n${indent}`);
  });
  return [[`${heading}:`, ...lines].join('\n')];
}

const words = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(' ');

function optionRow([name, { doc, short, value, choices }]: [string, Option]): Row {
  return [words(short && `-${short},`, `--${name}`, value ?? choices?.join('|')), doc];
}

export const shownDefault = ({ default: fallback }: Setting): string =>
  typeof fallback === 'string' ? fallback : fallback.description;

function settingRow(name: SettingName): Row {
  const { doc, placeholder, default: fallback } = SETTINGS[name];
  if (placeholder === undefined) return [fallback === 'true' ? `--[no-]${name}` : `--${name}`, doc];
  const shown = shownDefault(SETTINGS[name]);
  return [`--${name} ${placeholder}`, words(doc, shown && `Default: ${shown}`)];
}

export const usageOf = (name: string, command: Command): string =>
  words('bunraku', name, command.actions ? 'ACTION' : command.arguments, '[flags]');

export const definitionsOf = (command: Command): [heading: string, rows: Row[]][] => [
  [
    'Actions',
    Object.entries(command.actions ?? {}).map(([word, action]) => [words(word, action.arguments), action.doc]),
  ],
  ['Options', Object.entries(command.options ?? {}).map(optionRow)],
  ['Settings', [...new Set([...(command.settings ?? []), ...COMMON_SETTINGS])].map(settingRow)],
];

export function commandHelp(name: string, command: Command): string {
  return [
    `Usage: ${usageOf(name, command)}`,
    wrap(words(`${COMMANDS.get(name)}.`, command.description)).join('\n'),
    ...definitionsOf(command).flatMap(([heading, rows]) => definitions(heading, rows)),
    ['Examples:', ...command.examples].join('\n  '),
    "Every setting can be given as a flag; 'bunraku config print' lists them.",
  ].join('\n\n');
}

export function generalHelp(): string {
  return [
    'Usage: bunraku COMMAND [arguments] [flags]',
    "A configuration manager that runs Puppet's language, modules, Hiera data and wire protocol.",
    ...definitions('Commands', [...COMMANDS]),
    [
      'Examples:',
      'bunraku compile web1.example.com',
      `bunraku apply -e 'notify { "hello": }'`,
      'bunraku agent --server puppet.example.com --test --noop',
    ].join('\n  '),
    "'bunraku COMMAND --help' describes a command, and 'bunraku --version' prints the version.",
  ].join('\n\n');
}
