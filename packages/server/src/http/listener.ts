import { constants } from 'node:crypto';
import { once } from 'node:events';
import type { RequestListener, ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SecureContextOptions } from 'node:tls';
import { collectBetweenJobs } from '@bunraku/site/pool';
import { messageOf, problem } from '@bunraku/values';

/** A whole fleet may connect in the same moment. The kernel lowers this to its own limit. */
const BACKLOG = 8192;
/** Longer than the four seconds for which a Puppet agent keeps an idle connection. */
const KEEP_ALIVE_MS = 20_000;
/** As much as PuppetDB takes, whose clients put long queries in the URL. */
const MAX_HEADER_BYTES = 65_536;
const DRAIN_POLL_MS = 20;
/** For a client that had just connected, and whose request is still on its way. */
const ARRIVAL_GRACE_MS = 2000;
/** Each run of an agent is a new process with no session to resume, and tickets cost a seventh of a handshake. */
const NO_RESUMPTION = { secureOptions: constants.SSL_OP_NO_TICKET };

/** Left to fill, the young generation would come to hold 32 MiB of this thread's garbage. */
const CONNECTIONS_PER_COLLECTION = 8;

/** The one socket that the server listens on, which always speaks TLS. */
export class Listener {
  private readonly server: https.Server;
  private readonly sockets = new Set<Socket>();
  private readonly responses = new Set<ServerResponse>();
  private draining = false;
  private closedCount = 0;

  constructor(credentials: SecureContextOptions, handler: RequestListener) {
    // A machine that enrols has no certificate yet, so the routes decide who needs one.
    this.server = https.createServer({
      ...credentials,
      ...NO_RESUMPTION,
      requestCert: true,
      rejectUnauthorized: false,
      maxHeaderSize: MAX_HEADER_BYTES,
    });
    this.server.keepAliveTimeout = KEEP_ALIVE_MS;
    this.server.on('connection', (socket: Socket) => {
      this.sockets.add(socket.once('close', () => this.forget(socket)));
    });
    // Otherwise a TLS 1.2 client could change its certificate after it has been identified.
    this.server.on('secureConnection', (socket) => socket.disableRenegotiation());
    this.server.on('request', (request, response) => {
      this.responses.add(response.once('close', () => this.responses.delete(response)));
      if (this.draining) response.setHeader('Connection', 'close');
      handler(request, response);
    });
  }

  get connections(): number {
    return this.sockets.size;
  }

  /** The system chooses the port if 0 is asked for. */
  async listen(host: string | undefined, port: number): Promise<AddressInfo> {
    try {
      await once(this.server.listen({ host, port, backlog: BACKLOG }), 'listening');
    } catch (error) {
      throw problem('cannot-listen', `Cannot listen on ${host ?? 'any address'}, port ${port}: ${messageOf(error)}`);
    }
    return this.server.address() as AddressInfo;
  }

  useCredentials(credentials: SecureContextOptions): void {
    this.server.setSecureContext({ ...credentials, ...NO_RESUMPTION });
  }

  /** Takes no new connection, and lets the requests in progress finish. Returns how many did not in time. */
  async drain(timeoutMs: number): Promise<number> {
    this.draining = true;
    for (const response of this.responses) if (!response.headersSent) response.setHeader('Connection', 'close');
    this.server.close();
    const startedAt = performance.now();
    const patienceMs = (): number => (this.responses.size > 0 ? timeoutMs : Math.min(timeoutMs, ARRIVAL_GRACE_MS));
    do await sleep(DRAIN_POLL_MS);
    while (this.sockets.size > 0 && performance.now() - startedAt < patienceMs());
    const unfinished = this.responses.size;
    for (const socket of this.sockets) socket.destroy();
    return unfinished;
  }

  private forget(socket: Socket): void {
    this.sockets.delete(socket);
    if (++this.closedCount % CONNECTIONS_PER_COLLECTION === 0) collectBetweenJobs();
  }
}
