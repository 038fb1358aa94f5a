import { problem } from '@bunraku/values';
import { ParameterReader } from '../parameter-reader.ts';
import type { Provider, ProviderContext, Resource } from '../provider.ts';
import { hostAliasesOf, inFlatFiles, listField, requiredField, type FlatFileSpec } from './flat-file.ts';
import { KEY_TYPES, keyTypeOf } from './key-types.ts';
import { recordProvider } from './record-provider.ts';
import type { Entry, Row } from './record-tables.ts';

const KNOWN_HOSTS = '/etc/ssh/ssh_known_hosts';
const HOST_PATTERN = /^[^\s,]+$/;
const HOST_DESCRIPTION = 'a name without whitespace or commas';

// A host has one key of each type, so a record's name is `HOST@TYPE`.
function validate(resource: Resource): FlatFileSpec {
  const reader = new ParameterReader(resource);
  const host = reader.string('name', HOST_PATTERN, HOST_DESCRIPTION) ?? reader.missing('name');
  const key = reader.checked('key', reader.alternatives('key'), /^[^\r\n]*$/, 'text without a line break');
  const aliases = hostAliasesOf(reader)?.filter(Boolean);
  return {
    name: `${host}@${keyTypeOf(reader) ?? ''}`,
    ensure: reader.impliedPresence(['key', 'target'], ['host_aliases']),
    fields: {
      key: key[0],
      host_aliases: reader.checked('host_aliases', aliases, HOST_PATTERN, HOST_DESCRIPTION),
    },
    acceptable: { key },
    target: reader.absolutePath('target') ?? KNOWN_HOSTS,
  };
}

/** Lines marked `@cert-authority` or `@revoked` are not records, so they are never purged. */
function parseLine(line: string): Row {
  const [hosts = '', type = '', ...key] = line.trim().split(/[ \t]+/);
  if (/^[#@]/.test(hosts) || key.length === 0 || !KEY_TYPES.includes(type)) return line;
  const [host, ...aliases] = hosts.split(',');
  return { name: `${host}@${type}`, fields: { key: key.join(' '), host_aliases: aliases } };
}

function print(entry: Entry): string {
  const [, host = '', type] = /^(.*?)@(.*)$/s.exec(entry.name) ?? [];
  if (!type) throw problem('missing-parameter', `'type' is required to write the entry for ${host}`);
  return `${[host, ...listField(entry, 'host_aliases')].join()} ${type} ${requiredField(entry, 'key')}`;
}

export const sshkeyProvider = (context: ProviderContext): Provider<FlatFileSpec> => ({
  ...recordProvider({
    ...inFlatFiles('sshkey', KNOWN_HOSTS, context),
    providerName: 'parsed',
    validate,
    parse: (lines) => lines.map(parseLine),
    print,
  }),
  naming: { provider: () => 'parsed', title: ({ name }) => name },
});
