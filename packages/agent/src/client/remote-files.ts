import fs from 'node:fs/promises';
import { problem } from '@bunraku/values';
import type {
  Bucket,
  FileMetadata,
  FileServer,
  MetadataQuery,
  SearchQuery,
  ServedPath,
} from '../providers/file/services.ts';
import { explanationIn, type Connection, type Query } from './connection.ts';

const BYTES = 'application/octet-stream';

interface WireMetadata {
  readonly relative_path: string | null;
  readonly type: FileMetadata['type'];
  readonly owner: number;
  readonly group: number;
  readonly mode: number;
  readonly checksum: { readonly value: string | null };
  readonly destination: string | null;
}

function fromWire({ relative_path, type, owner, group, mode, checksum, destination }: WireMetadata): FileMetadata {
  const relativePath = relative_path ?? '.';
  if (relativePath.startsWith('/') || relativePath.split('/').includes('..')) {
    throw problem('bad-file-metadata', `The server lists '${relativePath}', which is outside the folder asked for`);
  }
  return {
    relativePath,
    type,
    owner,
    group,
    mode,
    checksum: checksum.value ?? '',
    destination: destination ?? undefined,
  };
}

/** The server has no environment of that name, which is not the same as a missing file. */
export const UNKNOWN_ENVIRONMENT = 'unknown-environment';

/** The file server of one environment. */
export class RemoteFiles implements FileServer {
  constructor(
    private readonly connectionTo: (server: string | undefined) => Connection,
    private readonly environment: string,
    /** The version of the code that all files come from. If none is given, that of the first listing, if it has one. */
    public codeId?: string,
  ) {}

  async metadata(source: ServedPath, query: MetadataQuery): Promise<FileMetadata | undefined> {
    const found = await this.describe<WireMetadata>('file_metadata', source, query, {});
    return found && fromWire(found);
  }

  async search(source: ServedPath, query: SearchQuery): Promise<readonly FileMetadata[] | undefined> {
    const found = await this.describe<WireMetadata[]>('file_metadatas', source, query, {
      recurse: 'true',
      recurselimit: query.recurseLimit?.toString(),
      max_files: query.maxFiles.toString(),
      ignore: query.ignore,
    });
    return found?.map(fromWire);
  }

  async content({ server, path }: ServedPath): Promise<AsyncIterable<Uint8Array>> {
    const request = {
      path: `/puppet/v3/file_content/${path}`,
      query: this.codeAt(server),
      accept: BYTES,
    };
    return (await this.connectionTo(server).stream(request)).body;
  }

  /** A server that a source names may have other versions, or none. */
  private codeAt(server: string | undefined): Query {
    return { environment: this.environment, code_id: server === undefined ? this.codeId : undefined };
  }

  private async describe<Wire>(
    route: string,
    { server, path }: ServedPath,
    { links, checksumType, sourcePermissions }: MetadataQuery,
    more: Query,
  ): Promise<Wire | undefined> {
    const { status, headers, body } = await this.connectionTo(server).request({
      path: `/puppet/v3/${route}/${path}`,
      query: {
        ...this.codeAt(server),
        links,
        checksum_type: checksumType,
        source_permissions: sourcePermissions,
        ...more,
      },
      accept: 'application/json',
      tolerate: [404],
    });
    if (server === undefined) this.codeId ??= headers['x-bunraku-code-id']?.toString();
    if (status !== 404) return JSON.parse(body.toString()) as Wire;
    if (body.includes('RESOURCE_NOT_FOUND')) return undefined;
    const explanation = explanationIn(body);
    const code = explanation.includes('Could not find environment') ? UNKNOWN_ENVIRONMENT : 'server-refused';
    throw problem(code, `Error 404 on SERVER: ${explanation}`);
  }
}

export function remoteBucket(connection: Connection, environment: string): Bucket {
  return {
    async backUp(file, { type, hex }) {
      const request = {
        path: `/puppet/v3/file_bucket_file/${type}/${hex}/${file}`,
        query: { environment },
        accept: BYTES,
      };
      const { status } = await connection.request({ ...request, method: 'HEAD', tolerate: [404] });
      if (status !== 404) return;
      await connection.request({ ...request, method: 'PUT', body: { type: BYTES, content: await fs.readFile(file) } });
    },
    async restore({ type, hex }) {
      const request = { path: `/puppet/v3/file_bucket_file/${type}/${hex}`, query: { environment }, accept: BYTES };
      const { status, body } = await connection.request({ ...request, tolerate: [404] });
      return status === 404 ? undefined : body;
    },
  };
}
