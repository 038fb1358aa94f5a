/**
 * A connection that only waits costs about 50 KiB while it has TLS and HTTP behind it. Since all that
 * the server will say on it is that it has ended, only its TCP socket is kept.
 */
import type { ServerResponse } from 'node:http';
import { Socket, type SocketConstructorOpts } from 'node:net';

/** Node has no public way to end TLS and keep the connection. A test holds each supported release to this one. */
interface Layers {
  readonly _parent: Socket & { _handle: unknown };
}

/** Sends the start of a reply whose body ends with the connection. Undefined if the client has already gone. */
export async function park(response: ServerResponse): Promise<Socket | undefined> {
  const secure = response.socket;
  if (!secure || secure.destroyed) return undefined;
  response.setHeader('Connection', 'close').removeHeader('Transfer-Encoding');
  await new Promise((resolve) => response.once('close', resolve).write('\n', resolve));
  if (secure.destroyed) return undefined;
  const { _parent: plain } = secure as unknown as Layers;
  const { _handle: handle } = plain;
  // Without its handle, the old socket takes TLS down with it and leaves the connection open.
  Object.assign(plain, { _handle: null }).destroy();
  const bare = new Socket({ handle } as SocketConstructorOpts);
  const close = (): unknown => bare.destroy();
  return bare.on('data', close).on('end', close).on('error', close);
}
