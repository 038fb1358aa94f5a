import fs from 'node:fs';
import { problem } from '@bunraku/values';
import { digestOf } from '../../system/digest.ts';
import { inspectPath } from '../../system/pinned-path.ts';
import type { Creation } from '../capabilities.ts';
import { attributesOf } from '../changes.ts';
import type { Attributes, Provider, ProviderContext } from '../provider.ts';
import { checksumOfFile, timeChecksum, valueOfChecksum } from './checksum.ts';
import { firstSource } from './goal.ts';
import { KnownAccounts } from './known-accounts.ts';
import { formatMode } from './mode.ts';
import { FilePlan, kindOf } from './plan.ts';
import { Recursor, searchSources } from './recursion.ts';
import { downloadPath, isManagedFile, type FoundSource } from './sources.ts';
import { readFile, type FileSpec } from './spec.ts';
import { FileWriter } from './writer.ts';

function currentState({ path, links, checksumType }: FileSpec): Attributes {
  const stat = inspectPath(path, links === 'follow');
  if (!stat) return attributesOf({ ensure: 'absent' });
  return attributesOf({
    ensure: kindOf(stat),
    content: stat.isFile() ? checksumOfFile(checksumType, path) : undefined,
    target: stat.isSymbolicLink() ? fs.readlinkSync(path) : undefined,
    owner: stat.uid,
    group: stat.gid,
    mode: formatMode(stat.mode),
    type: kindOf(stat),
    ctime: valueOfChecksum(timeChecksum('ctime', stat.ctime)),
    mtime: valueOfChecksum(timeChecksum('mtime', stat.mtime)),
  });
}

function creationOf({ path, ensure, sources, found, content }: FileSpec): Creation | undefined {
  const isMade = ensure === undefined ? sources.length > 0 || found !== undefined : ensure !== 'absent';
  return isMade ? { path, becomes: content === undefined ? undefined : digestOf(content) } : undefined;
}

async function digestOfSources(spec: FileSpec, context: ProviderContext): Promise<string | undefined> {
  if (spec.sources.length === 0 || spec.ensure === 'absent') return undefined;
  if (spec.sources.some((source) => isManagedFile(source, context.resources))) return undefined;
  const describe = async (source: FoundSource): Promise<string> =>
    source.type === 'file' ? source.checksum() : (source.destination ?? source.type);
  if (!spec.recursion) return spec.knownChecksum ?? spec.sourceDigest ?? describe(await firstSource(spec, context));
  const entries: string[] = [];
  for (const [name, source] of await searchSources(spec, context)) entries.push(`${name} ${await describe(source)}`);
  return digestOf(entries.sort().join('\0'));
}

export function fileProvider(context: ProviderContext): Provider<FileSpec> {
  const writer = new FileWriter(context);
  const accounts = new KnownAccounts((key, read) => context.whileUnchanged(provider, key, read));
  let recursor: Recursor | undefined;
  const provider: Provider<FileSpec> = {
    validate: (resource) => {
      const spec = readFile(resource);
      const { backup, path } = spec;
      if (backup !== undefined && !backup.startsWith('.') && !context.resources.find('filebucket', backup)) {
        throw problem('unknown-filebucket', `Could not find filebucket ${backup} specified in backup`);
      }
      spec.found = recursor?.sources.get(path);
      recursor?.sources.delete(path);
      return spec;
    },
    naming: { provider: () => 'posix' },
    plan: (spec) => new FilePlan(spec, context, writer, accounts).compare(),
    expansion: {
      appliesTo: ({ recursion }) => recursion !== undefined,
      expand: async (spec) => {
        await writer.spool.clear();
        return (recursor ??= new Recursor(context)).expand(spec);
      },
    },
    batching: {
      creates: creationOf,
      prepare: (spec, upcoming) => writer.spool.writeAhead(spec, upcoming),
    },
    sourcing: { digest: (spec) => digestOfSources(spec, context) },
    survey: { read: currentState },
    close: async () => {
      fs.rmSync(downloadPath(context.vardir), { force: true });
      await writer.spool.clear();
    },
  };
  return provider;
}
