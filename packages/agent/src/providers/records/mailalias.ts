import { ParameterReader } from '../parameter-reader.ts';
import type { Provider, ProviderContext, Resource } from '../provider.ts';
import { inFlatFiles, listField, requiredField, type FlatFileSpec } from './flat-file.ts';
import { recordProvider } from './record-provider.ts';
import type { Entry, Row } from './record-tables.ts';

const ALIASES = '/etc/aliases';

const unquoted = (recipient: string): string => recipient.replace(/^(["'])(.*)\1$/s, '$2');

function validate(resource: Resource): FlatFileSpec {
  const reader = new ParameterReader(resource);
  const listed = reader.checked('recipient', reader.texts('recipient'), /^[^\r\n]*$/, 'text without a line break');
  const recipient = listed?.length ? listed.map(unquoted) : undefined;
  const file = reader.matching('file', /^\/[^\r\n]*$/, 'a fully qualified path');
  if (listed && file) throw reader.invalid('file', 'You cannot specify both a recipient and a file');
  return {
    name: reader.singleLine('name') ?? reader.missing('name'),
    ensure: reader.impliedPresence(['file', 'target'], ['recipient']),
    // A file replaces the recipients, which would otherwise be printed in its place.
    fields: { recipient: file ? [] : recipient, file },
    target: reader.absolutePath('target') ?? ALIASES,
  };
}

function parseAlias(text: string): Row {
  const [, name, destination] = /^([^#\s][^:]*):(.*)$/s.exec(text) ?? [];
  if (name === undefined || destination === undefined) return text;
  const file = /^\s*:\s*include\s*:([^,]*)$/.exec(destination)?.[1]?.trim();
  const listed = file === undefined ? (destination.match(/(?:"[^"]*"|[^,])+/g) ?? []) : [];
  const recipient = listed.map((item) => unquoted(item.trim())).filter(Boolean);
  // Printing would join continued lines, and would quote what is not a single address.
  const isIntricate =
    /\n|#/.test(text) || (file === undefined && (recipient.length === 0 || text.includes(':include:')));
  return { name: name.trim(), fields: { recipient, file }, verbatim: isIntricate ? text : undefined };
}

/** A line that starts with whitespace continues the alias above it, as aliases(5) says. */
function parse(lines: readonly string[]): Row[] {
  const texts: string[] = [];
  for (const line of lines) {
    const continues = /^[ \t]+[^#\s]/.test(line) && /^[^#\s]/.test(texts.at(-1) ?? '');
    texts.push(continues ? `${texts.pop()}\n${line}` : line);
  }
  return texts.map(parseAlias);
}

function print(entry: Entry): string {
  const recipients = listField(entry, 'recipient').map((it) => (/[^-+\w@.]/.test(it) ? `"${it}"` : it));
  if (recipients.length > 0) return `${entry.name}: ${recipients.join()}`;
  return `${entry.name}: :include: ${requiredField(entry, entry.fields.file ? 'file' : 'recipient')}`;
}

export const mailaliasProvider = (context: ProviderContext): Provider<FlatFileSpec> =>
  recordProvider({ ...inFlatFiles('mailalias', ALIASES, context), providerName: 'aliases', validate, parse, print });
