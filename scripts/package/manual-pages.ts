// The manual pages, from the same declarations as --help.
import { gzipSync } from 'node:zlib';
import { loadCommand } from '../../apps/cli/src/commands/index.ts';
import { SETTING_AREAS } from '../../apps/cli/src/settings/tables/index.ts';
import { COMMANDS } from '../../apps/cli/src/shell/command-table.ts';
import { definitionsOf, shownDefault, usageOf, type Row } from '../../apps/cli/src/shell/help.ts';
import type { Setting } from '../../apps/cli/src/settings/declare.ts';

type Section = readonly [heading: string, lines: readonly string[]];

const ESCAPES: Record<string, string> = { '\\': '\\e', '-': '\\-', "'": '\\(aq', '`': '\\(ga', '~': '\\(ti' };

/** The zero-width start keeps a leading dot from being read as a request. */
const text = (line: string): string =>
  `\\&${line.replaceAll(/[\\\-'`~]|[^ -~]/gu, (it) => ESCAPES[it] ?? `\\[u${it.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}]`)}`;

const list = (rows: readonly Row[]): string[] =>
  rows.flatMap(([term, doc]) => ['.TP', `\\fB${text(term)}\\fP`, text(doc)]);

function page(
  name: string,
  volume: 1 | 5,
  version: string,
  summary: string,
  sections: readonly Section[],
): [string, Buffer] {
  const lines = [
    `.TH ${name.toUpperCase()} ${volume} "" "bunraku ${version}"`,
    '.ad l',
    '.SH NAME',
    `${name} \\- ${text(summary)}`,
  ];
  for (const [heading, body] of sections) if (body.length > 0) lines.push(`.SH "${heading.toUpperCase()}"`, ...body);
  return [`man${volume}/${name}.${volume}.gz`, gzipSync(`${lines.join('\n')}\n`)];
}

const SEE_ALSO: Section = ['See also', [text('bunraku(1), bunraku.conf(5), and the manual in /usr/share/doc/bunraku')]];

const SETTINGS_INTRODUCTION =
  'The file has the sections [main], [agent], [server] and [user], with lines of the form NAME = VALUE. A flag wins over ' +
  "a command's own section, and that over [main]. A value may name another setting as $NAME.";

const settingRow = ([name, setting]: [string, Setting]): Row => [
  `${name} = ${setting.placeholder ?? 'true|false'}`,
  `${setting.doc} Default: ${shownDefault(setting) || 'none'}`,
];

/** Compressed, by their paths below the folder of manual pages. */
export async function manualPages(version: string): Promise<Map<string, Buffer>> {
  const pages = new Map([
    page('bunraku', 1, version, "a configuration manager that runs Puppet's language, modules and protocol", [
      ['Synopsis', [text('bunraku COMMAND [arguments] [flags]')]],
      ['Commands', list([...COMMANDS].map(([name, summary]) => [name, `${summary}. See bunraku-${name}(1).`]))],
      SEE_ALSO,
    ]),
    page('bunraku.conf', 5, version, 'the settings of bunraku', [
      ['Synopsis', [text('/etc/bunraku/bunraku.conf')]],
      ['Description', [text(SETTINGS_INTRODUCTION)]],
      ...Object.entries(SETTING_AREAS).map(([area, table]): Section => [
        area,
        list(Object.entries(table).map(settingRow)),
      ]),
      SEE_ALSO,
    ]),
  ]);
  for (const [name, summary] of COMMANDS) {
    const command = await loadCommand(name);
    pages.set(
      ...page(`bunraku-${name}`, 1, version, summary, [
        ['Synopsis', [text(usageOf(name, command))]],
        ['Description', [text(`${summary}. ${command.description ?? ''}`.trim())]],
        ...definitionsOf(command).map(([heading, rows]): Section => [heading, list(rows)]),
        ['Examples', ['.nf', ...command.examples.map(text), '.fi']],
        SEE_ALSO,
      ]),
    );
  }
  return pages;
}
