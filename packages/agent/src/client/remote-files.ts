import fs from 'node:fs/promises';
import { FILE_BATCH_PATH, HELD_HEADER, type Catalog } from '@bunraku/catalog';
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
import { ReadAhead } from './read-ahead.ts';

const BYTES = 'application/octet-stream';
const JSON_TYPE = 'application/json';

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

/** Null for a file that is missing, and false for one that is to be asked about alone. */
type BatchAnswer = WireMetadata | null | false;

const searchParameters = ({ recurseLimit, maxFiles, ignore }: SearchQuery): Query => ({
  recurse: 'true',
  recurselimit: recurseLimit?.toString(),
  max_files: maxFiles.toString(),
  ignore,
});

/** The server has no environment of that name, which is not the same as a missing file. */
export const UNKNOWN_ENVIRONMENT = 'unknown-environment';

/** The file server of one environment. */
export class RemoteFiles implements FileServer {
  private ahead: ReadAhead<BatchAnswer> | undefined;

  constructor(
    private readonly connectionTo: (server: string | undefined) => Connection,
    private readonly environment: string,
    /** The version of the code that all files come from. If none is given, that of the first listing, if it has one. */
    public codeId?: string,
  ) {}

  /** Says which files are going to be asked about. */
  expecting(catalog: Catalog): this {
    this.ahead = new ReadAhead(catalog);
    return this;
  }

  noteChange(): void {
    this.ahead?.forget();
  }

  async metadata(source: ServedPath, query: MetadataQuery): Promise<FileMetadata | undefined> {
    const early = source.server === undefined ? await this.readAhead(source.path, query) : undefined;
    if (early === null) return undefined;
    const found = early || (await this.describe<WireMetadata>('file_metadata', source, query, {})).found;
    return found && fromWire(found);
  }

  async search(source: ServedPath, query: SearchQuery): Promise<readonly FileMetadata[] | undefined> {
    const { found } = await this.describe<WireMetadata[]>('file_metadatas', source, query, searchParameters(query));
    return found?.map(fromWire);
  }

  /** `held` is the digest of the agent's copy of a folder of plugins. */
  async searchUnlessHeld(
    source: ServedPath,
    query: SearchQuery,
    held: string | undefined,
  ): Promise<readonly FileMetadata[] | 'held' | undefined> {
    const reply = await this.describe<WireMetadata[]>('file_metadatas', source, query, searchParameters(query), held);
    return reply.isHeld ? 'held' : reply.found?.map(fromWire);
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

  private parameters(server: string | undefined, { links, checksumType, sourcePermissions }: MetadataQuery): Query {
    return { ...this.codeAt(server), links, checksum_type: checksumType, source_permissions: sourcePermissions };
  }

  private async readAhead(path: string, query: MetadataQuery): Promise<BatchAnswer | undefined> {
    const connection = this.connectionTo(undefined);
    if (!connection.hasOffered('file-batch')) return undefined;
    const way = `${query.links} ${query.checksumType} ${query.sourcePermissions}`;
    try {
      return await this.ahead?.about(path, way, async (paths) => {
        const { body } = await connection.request({
          method: 'POST',
          path: FILE_BATCH_PATH,
          query: this.parameters(undefined, query),
          accept: JSON_TYPE,
          body: { type: JSON_TYPE, content: JSON.stringify({ paths }) },
        });
        return JSON.parse(body.toString()) as BatchAnswer[];
      });
    } catch {
      // Another kind of server may stand behind the address, or another file of the batch may take too long. If
      // anything is wrong for this file, the usual request says it.
      this.ahead = undefined;
      return undefined;
    }
  }

  private async describe<Wire>(
    route: string,
    { server, path }: ServedPath,
    query: MetadataQuery,
    more: Query,
    held?: string,
  ): Promise<{ found?: Wire; isHeld?: true }> {
    const { status, headers, body } = await this.connectionTo(server).request({
      path: `/puppet/v3/${route}/${path}`,
      query: { ...this.parameters(server, query), ...more },
      accept: JSON_TYPE,
      headers: held === undefined ? {} : { [HELD_HEADER]: held },
      tolerate: [404],
    });
    if (server === undefined) this.codeId ??= headers['x-bunraku-code-id']?.toString();
    if (held !== undefined && headers[HELD_HEADER] === held) return { isHeld: true };
    if (status !== 404) return { found: JSON.parse(body.toString()) as Wire };
    if (body.includes('RESOURCE_NOT_FOUND')) return {};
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
