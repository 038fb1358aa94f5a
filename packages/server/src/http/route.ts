import { isUtf8 } from 'node:buffer';
import type { IncomingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import type { Caller } from './caller.ts';
import { badRequest } from './http-error.ts';
import type { Parameters } from './parameters.ts';

/** Who may call a route. `node` is the one that the path names. */
export type Access = 'anyone' | 'any-certificate' | 'node' | 'node-or-administrator' | 'administrator';

export function mayCall(access: Access, caller: Caller | undefined, name: string): boolean {
  if (access === 'anyone') return true;
  if (!caller) return false;
  if (access === 'any-certificate') return true;
  return (access !== 'administrator' && caller.name === name) || (access !== 'node' && caller.administrator);
}

export interface Call {
  /** Present on every route that is not open to anyone. */
  readonly caller: Caller | undefined;
  /** The path's `:name`, decoded. */
  readonly name: string;
  /** The path's `*rest`, decoded. */
  readonly rest: string;
  readonly query: Parameters;
  readonly headers: IncomingHttpHeaders;
  /** Empty unless the route has a `maxBodyBytes`. */
  readonly body: Buffer;
  readonly acceptsGzip: boolean;
  /** Aborted when the client hangs up. */
  readonly signal: AbortSignal;
  /** Present where `auth.conf` may say different things of two paths of the file server. */
  readonly mayRead: ((servedPath: string, isFolder?: boolean) => boolean) | undefined;
  /** Throws unless the caller is also admitted with these parameters, for a route that takes some from its body. */
  authorizeWith(parameters: Parameters): void;
  /** Whether `auth.conf` would refuse the same call at that path of another route. */
  isRefusedAt(route: Guard, path: string): boolean;
  /** The first of `types` that the client accepts. */
  prefers(...types: string[]): string | undefined;
}

export interface Reply {
  readonly status?: number;
  readonly type?: string;
  readonly headers?: Readonly<Record<string, string | number>>;
  /** Long text is compressed on the way out; bytes and streams go as they are. */
  readonly body?: string | Uint8Array | Readable;
  /** In place of a body: takes the connection, on which nothing more can be said, and ends the reply by ending it. */
  readonly parked?: (socket: Socket) => void;
}

export interface Route {
  readonly method: 'get' | 'head' | 'post' | 'put' | 'delete';
  readonly path: string;
  readonly access: Access;
  /** Certnames that may call it whatever `access` says, and the setting that lists them. */
  readonly allowlist?: { readonly setting: string; readonly names: readonly string[] };
  /** How far `auth.conf` may open it to callers that it does not single out; by default no further than `access`. */
  readonly widest?: 'anyone' | 'any-certificate';
  /**
   * Where Puppet Server's stock `auth.conf` is at odds with `access`. If it omits the route, a rule that refuses
   * everything does not count. If it closes it, administrators still get in. If it opens it, it stays closed.
   */
  readonly stock?: 'omits' | 'closes' | 'opens';
  readonly maxBodyBytes?: number;
  handle(call: Call): Reply | Promise<Reply>;
}

/** What decides who may call a route. */
export type Guard = Omit<Route, 'handle'>;

export const text = (body: string, status = 200): Reply => ({ status, type: 'text/plain; charset=utf-8', body });

export const jsonText = (body: string): Reply => ({ type: 'application/json; charset=utf-8', body });

export const json = (value: unknown): Reply => jsonText(JSON.stringify(value));

export const NO_CONTENT: Reply = { status: 204 };

/** Without a byte-order mark. */
export function textBody({ body }: Call): string {
  if (!isUtf8(body)) throw badRequest('The body is not UTF-8 text');
  return new TextDecoder().decode(body);
}

export function jsonBody({ body }: Call): Readonly<Record<string, unknown>> {
  let document: unknown;
  try {
    document = JSON.parse(new TextDecoder().decode(body));
  } catch {
    // The parser's message quotes the text, which may hold a secret.
    throw badRequest('The body is not JSON');
  }
  if (typeof document !== 'object' || document === null || Array.isArray(document)) {
    throw badRequest('The body must be a JSON object');
  }
  return document as Record<string, unknown>;
}
