import type { ProxySettings } from '@bunraku/proxy';

export interface FileMetadata {
  /** `.` for the source itself. */
  readonly relativePath: string;
  readonly type: 'file' | 'directory' | 'link';
  readonly owner: number;
  readonly group: number;
  readonly mode: number;
  /** With its kind in front: `{sha256}…`. */
  readonly checksum: string;
  readonly destination?: string | undefined;
}

export interface MetadataQuery {
  readonly links: 'manage' | 'follow';
  readonly checksumType: string;
  /** Whether a web server's ETag that looks like a digest is taken for one. */
  readonly trustsEtag?: boolean;
  readonly sourcePermissions: 'ignore' | 'use' | 'use_when_creating';
}

export interface SearchQuery extends MetadataQuery {
  readonly recurseLimit: number | undefined;
  readonly ignore: readonly string[];
  readonly maxFiles: number;
}

export interface ServedPath {
  /** `host` or `host:port`, when the URL names one. */
  readonly server: string | undefined;
  /** Not percent-encoded, mount first: `modules/motd/a b.txt`. */
  readonly path: string;
}

/** Where `puppet:` URLs lead. What is not there is undefined; any other failure throws. */
export interface FileServer {
  metadata(source: ServedPath, query: MetadataQuery): Promise<FileMetadata | undefined>;
  /** The source and all below it, in any order. */
  search(source: ServedPath, query: SearchQuery): Promise<readonly FileMetadata[] | undefined>;
  content(source: ServedPath): Promise<AsyncIterable<Uint8Array>>;
  /** The run is about to change the machine. */
  noteChange?(): void;
}

export interface Bucket {
  /** Stores the file at `path`, whose checksum is given as hex, unless the bucket has it. */
  backUp(path: string, checksum: { readonly type: string; readonly hex: string }): Promise<void>;
  /** Undefined if the bucket does not have it. */
  restore(checksum: { readonly type: string; readonly hex: string }): Promise<Buffer | undefined>;
}

/** What the `file` type needs from outside the machine. */
export interface FileServices {
  /** For `http:` and `https:` sources. */
  readonly proxy?: ProxySettings | undefined;
  readonly server?: FileServer | undefined;
  /** For a `filebucket` with no path. What it leaves out means the agent's own server and port. */
  readonly remoteBucket?: ((server: string | undefined, port: number | undefined) => Bucket) | undefined;
  /** Without a server: the local path that `puppet:///PATH` stands for. */
  readonly localPath?: ((path: string) => string | undefined) | undefined;
  /** Certificates (PEM) that `https:` sources may chain to, besides the system's. */
  readonly authorities?: readonly string[] | undefined;
  /** By default `VARDIR/clientbucket`. */
  readonly clientbucketdir?: string | undefined;
  readonly showDiff?: boolean | undefined;
}
