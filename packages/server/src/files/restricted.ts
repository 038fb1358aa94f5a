/** Holds what the file server says of files to `auth.conf`, whichever route says it. */
import { HttpError } from '../http/http-error.ts';
import type { Call } from '../http/route.ts';
import type { FileMetadata } from './file-tree.ts';

export const restricted = (servedPath: string): HttpError =>
  new HttpError(403, `Forbidden request: auth.conf does not let this caller read ${servedPath}`);

/** Whether a listing of `servedPath` tells of anything that the caller may not read. */
export const refusedIn = (listing: readonly FileMetadata[], servedPath: string, mayRead: Call['mayRead']): boolean =>
  mayRead !== undefined &&
  listing.some(({ relative_path: relative, type }) => !mayRead(`${servedPath}/${relative}`, type === 'directory'));
