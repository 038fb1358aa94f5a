import { hostOf } from '@bunraku/agent';
import { findSchema, typeNames } from '@bunraku/agent/survey';
import { METAPARAMETERS, nativeSchema, type ResourceSchema } from '@bunraku/catalog';
import { localSurroundings } from '../run/local-modules.ts';
import { runSettings } from '../run/run-settings.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { compilerSettings } from '../site/compiler-settings.ts';
import { print, table, wrap } from '../terminal/output.ts';

const WIDTH = 76;

const heading = (text: string, rule: string): string => `${text}\n${rule.repeat(text.length)}`;

/** Lines that fit are kept as they are, because a module's text may hold code. */
const indented = (text: string, indent: string): string =>
  text
    .split('\n')
    .flatMap((line) => (line.length > WIDTH ? wrap(line, WIDTH) : line))
    .map((line) => (indent + line).trimEnd())
    .join('\n');

function describe({ name, doc, attributes, namevars }: ResourceSchema, short: boolean, meta: boolean): string {
  const names = [...attributes.keys()].sort();
  const entries = names.map((attribute) => {
    const { kind, doc: meaning } = attributes.get(attribute)!;
    return `- ${attribute} (${namevars.includes(attribute) ? 'namevar' : kind})\n${indented(meaning ?? '', '    ')}`.trim();
  });
  const sections = [
    `${heading(name, '=')}\n${indented(doc ?? '', '')}`.trim(),
    `${heading('Attributes', '-')}\n${short ? indented(names.join(', '), '') : entries.join('\n\n')}`,
    ...(meta ? [`${heading('Metaparameters', '-')}\n${indented([...METAPARAMETERS].sort().join(', '), '')}`] : []),
  ];
  return sections.join('\n\n');
}

export default defineCommand({
  description: "It also knows the Ruby types of the environment's modules.",
  arguments: '[TYPE...]',
  options: {
    list: { short: 'l', doc: 'List the types.' },
    short: { short: 's', doc: 'Name the attributes without describing them.' },
    meta: { short: 'm', doc: 'Name the metaparameters too.' },
  },
  settings: ['modulepath', 'environment'],
  section: 'user',
  examples: ['bunraku describe cron', 'bunraku describe --list'],
  async run({ args, options, settings, log }) {
    if ((args.length === 0) !== options.list) throw usageError('Give either TYPE or --list');
    const host = hostOf(runSettings(settings), await localSurroundings(settings, compilerSettings(settings), log));
    if (options.list) {
      const summary = (type: string): string =>
        nativeSchema(type)?.doc?.split(/(?<=\.) /)[0] ?? "A module's Ruby type.";
      return print(table(typeNames(host).map((type) => [type, summary(type)])));
    }
    const pages: string[] = [];
    for (const type of args) {
      pages.push(describe(await findSchema(type.toLowerCase(), host, log), options.short, options.meta));
    }
    print(pages.join('\n\n'));
  },
});
