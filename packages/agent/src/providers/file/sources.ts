// Finds what a `source` names: a local path, a module's file, a file on the server, or a URL.
import fs from 'node:fs';
import { problem } from '@bunraku/values';
import type { RunResources } from '../provider.ts';
import { piecesOf } from '../../system/digest.ts';
import { inspectPath } from '../../system/pinned-path.ts';
import { checksumOfFile } from './checksum.ts';
import type { FileMetadata, FileServer, FileServices, MetadataQuery, SearchQuery, ServedPath } from './services.ts';
import { below, listTree, statOf } from './tree.ts';

export type Pieces = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export interface FoundSource {
  readonly type: FileMetadata['type'];
  readonly access?: Pick<FileMetadata, 'owner' | 'group' | 'mode'> | undefined;
  readonly destination?: string | undefined;
  /** Of a file. Its type may differ from the one asked for. */
  checksum(): string | Promise<string>;
  /** A piece may be overwritten by the next. */
  content(): Pieces | Promise<Pieces>;
}

export interface SourceSurroundings {
  readonly files: FileServices;
  /** Where what is learnt of HTTP sources is kept. It is needed for their checksums. */
  readonly vardir?: string | undefined;
}

type Location = { local: string | undefined } | { served: ServedPath; server: FileServer } | { url: string };

/** Holds the body of an HTTP source from the moment it is compared until it is in place. */
export const downloadPath = (vardir: string): string => `${vardir}/http-sources/download`;

/** A URL may hold a password. */
export const withoutPassword = (source: string): string =>
  source.replace(/^(\w+:\/\/[^/:@]*):[^/]*@/, '$1:[redacted]@');

function locate(source: string, { server, localPath }: FileServices): Location {
  const [, scheme = 'file', host = '', rest = ''] = /^(?:(\w+):(?:\/\/([^/]*))?)?(.*?)(?<=.)\/*$/s.exec(source) ?? [];
  if (/^http/i.test(scheme)) return { url: source };
  if (scheme.toLowerCase() === 'file') return { local: rest };
  const path = rest.replace(/^\/+/, '');
  if (server) return { served: { server: host || undefined, path }, server };
  if (host !== '') throw problem('no-server', `${source} names a server, and only the agent command talks to one`);
  return { local: path.split('/').includes('..') ? undefined : localPath?.(path) };
}

/** Such a source goes back with a rollback, which must not pass for a new wish of the catalog. */
export const isManagedFile = (source: string, resources: RunResources): boolean =>
  resources.find('file', source.replace(/^file:(\/\/)?/i, '')) !== undefined;

/** A link that leads nowhere is a missing source, so that the next in the list is tried. */
const statOfSource = (file: string | undefined, { links }: MetadataQuery): fs.Stats | undefined =>
  file !== undefined && inspectPath(file, true) ? statOf(file, links) : undefined;

function localSource(file: string, stat: fs.Stats, { checksumType }: MetadataQuery): FoundSource {
  const type = stat.isDirectory() ? 'directory' : stat.isSymbolicLink() ? 'link' : 'file';
  if (type === 'file' && !stat.isFile()) throw problem('bad-source', `${file} is not a file, directory or link`);
  return {
    type,
    access: { owner: stat.uid, group: stat.gid, mode: stat.mode & 0o7777 },
    destination: type === 'link' ? fs.readlinkSync(file) : undefined,
    checksum: () => checksumOfFile(checksumType, file),
    content: () => piecesOf(file),
  };
}

function servedSource(server: FileServer, root: ServedPath, metadata: FileMetadata): FoundSource {
  return {
    type: metadata.type,
    access: metadata,
    destination: metadata.destination,
    checksum: () => metadata.checksum,
    content: () => server.content({ ...root, path: below(root.path, metadata.relativePath) }),
  };
}

export async function findSource(
  source: string,
  query: MetadataQuery,
  surroundings: SourceSurroundings,
): Promise<FoundSource | undefined> {
  const location = locate(source, surroundings.files);
  if ('url' in location) return (await import('./http-source.ts')).findHttpSource(location.url, query, surroundings);
  if ('local' in location) {
    const stat = statOfSource(location.local, query);
    return stat && localSource(location.local!, stat, query);
  }
  const { links, checksumType, sourcePermissions } = query;
  const metadata = await location.server.metadata(location.served, { links, checksumType, sourcePermissions });
  return metadata && servedSource(location.server, location.served, { ...metadata, relativePath: '.' });
}

/** The source, as `.`, and all below it. Empty if it does not exist. */
export async function searchSource(
  source: string,
  query: SearchQuery,
  files: FileServices,
): Promise<Map<string, FoundSource>> {
  const location = locate(source, files);
  if ('url' in location) throw problem('bad-source', 'An HTTP source cannot be copied recursively');
  if ('local' in location) {
    const { local } = location;
    const stat = statOfSource(local, query);
    const entries = stat ? [{ relativePath: '.', stat }, ...listTree(local!, query)] : [];
    return new Map(entries.map((it) => [it.relativePath, localSource(below(local!, it.relativePath), it.stat, query)]));
  }
  const entries = (await location.server.search(location.served, query)) ?? [];
  const stray = entries.find(({ relativePath }) =>
    relativePath.split('/').some((name) => name === '..' || name === ''),
  );
  if (stray) throw problem('bad-source', `The server listed '${stray.relativePath}', which is not below ${source}`);
  return new Map(entries.map((it) => [it.relativePath, servedSource(location.server, location.served, it)]));
}

/** Undefined if there are more than `limit` bytes. */
export async function gather(pieces: Pieces, limit = Infinity): Promise<Buffer | undefined> {
  const copies: Buffer[] = [];
  let size = 0;
  for await (const piece of pieces) {
    if ((size += piece.length) > limit) return undefined;
    copies.push(Buffer.from(piece));
  }
  return Buffer.concat(copies);
}

/** A source's whole content; undefined if it does not exist. */
export async function readSourceBytes(source: string, files: FileServices): Promise<Buffer | undefined> {
  const found = await findSource(
    source,
    { links: 'follow', checksumType: 'sha256', sourcePermissions: 'ignore' },
    { files },
  );
  if (found && found.type !== 'file') throw problem('bad-source', `${withoutPassword(source)} is a ${found.type}`);
  return found && gather(await found.content());
}
