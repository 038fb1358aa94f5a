import { isIPv4, isIPv6 } from 'node:net';
import { ParameterReader } from '../parameter-reader.ts';
import type { Provider, ProviderContext, Resource } from '../provider.ts';
import { hostAliasesOf, inFlatFiles, listField, requiredField, type FlatFileSpec } from './flat-file.ts';
import { recordProvider } from './record-provider.ts';
import type { Entry, Row } from './record-tables.ts';

const HOSTS = '/etc/hosts';
const ONE_LINE = /^[^\r\n]*$/;

/** The parts of an IPv4 address may have leading zeros. */
const isAddress = (text: string): boolean => isIPv6(text) || isIPv4(text.replace(/\b0{1,2}(?=\d)/g, ''));

function validate(resource: Resource): FlatFileSpec {
  const reader = new ParameterReader(resource);
  const ensure = reader.impliedPresence(['ip', 'comment', 'target'], ['host_aliases']);
  const name = reader.string('name', ONE_LINE, 'a host name') ?? reader.missing('name');
  // A name that is already in the file can be removed however odd it is.
  if (
    ensure !== 'absent' &&
    !name
      .replace(/\.$/, '')
      .split('.')
      .every((label) => /^\w([\w-]*\w)?$/.test(label))
  ) {
    throw reader.invalid('name', 'Invalid host name');
  }
  const ip = reader.strings('ip');
  const wrong = ip?.find((address) => !isAddress(address));
  if (wrong !== undefined) throw reader.invalid('ip', `Invalid IP address ${JSON.stringify(wrong)}`);
  const aliases = reader.checked(
    'host_aliases',
    hostAliasesOf(reader),
    /^\S+$/,
    'names without whitespace, one to an element',
  );
  const comment = reader.strings('comment', ONE_LINE, 'a string without a line break');
  const fields = { ip: ip?.[0], host_aliases: aliases, comment: comment?.[0] };
  return { name, ensure, fields, acceptable: { ip, comment }, target: reader.absolutePath('target') ?? HOSTS };
}

function parseLine(line: string): Row {
  const hash = line.indexOf('#');
  const [ip = '', name, ...aliases] = (hash < 0 ? line : line.slice(0, hash)).trim().split(/[ \t]+/);
  if (name === undefined || !/^[0-9a-f:]/i.test(line)) return line;
  const comment = hash < 0 ? undefined : line.slice(hash + 1).trimStart();
  return { name, fields: { ip, host_aliases: aliases.length > 0 ? aliases : undefined, comment } };
}

function print(entry: Entry): string {
  const columns = [requiredField(entry, 'ip'), entry.name];
  if (entry.fields.host_aliases) columns.push(listField(entry, 'host_aliases').join(' '));
  if (entry.fields.comment) columns.push(`# ${requiredField(entry, 'comment')}`);
  return columns.join('\t');
}

export const hostProvider = (context: ProviderContext): Provider<FlatFileSpec> =>
  recordProvider({
    ...inFlatFiles('host', HOSTS, context),
    providerName: 'parsed',
    validate,
    parse: (lines) => lines.map(parseLine),
    print,
  });
