import type { ClientRequest, IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIPv6, type Socket } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip, gzipSync } from 'node:zlib';
import { OFFERS_HEADER, type Offer } from '@bunraku/catalog';
import { PATIENT_CONNECT, proxyFor, tunnel, TunnelAgent, type ProxySettings } from '@bunraku/proxy';
import { DiagnosticError, errorDiagnostic, messageOf, type Log } from '@bunraku/values';

const MAX_BUSY_RETRIES = 100;
/** Shorter than any server's, so that a request is not sent on a connection that is being closed. */
const KEEP_ALIVE_MS = 4000;
const MIN_COMPRESSED_LENGTH = 1024;
/** Each chunk is a trip to another thread. */
const INFLATED_CHUNK_BYTES = 2 ** 18;
const MAX_QUOTED_LENGTH = 4000;

export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

export const formatEndpoint = ({ host, port }: Endpoint): string => `${isIPv6(host) ? `[${host}]` : host}:${port}`;

export interface ConnectionOptions {
  readonly puppetVersion: string;
  /** Here and below, 0 is no limit. */
  readonly connectTimeoutSeconds: number;
  readonly readTimeoutSeconds: number;
  /** The longest that a busy server can make us wait before one retry. */
  readonly maxRetryDelaySeconds: number;
  readonly proxy?: ProxySettings | undefined;
  readonly log: Log;
  /** Ends waits and requests in progress. */
  readonly signal?: AbortSignal | undefined;
}

export type TlsOptions = Pick<https.AgentOptions, 'ca' | 'crl' | 'cert' | 'key' | 'rejectUnauthorized'>;

export type Query = Readonly<Record<string, string | readonly string[] | undefined>>;

export interface Request {
  readonly method?: 'GET' | 'HEAD' | 'POST' | 'PUT';
  /** Not yet percent-encoded. */
  readonly path: string;
  readonly query?: Query;
  readonly accept: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** A function is told what the server that gets it has offered. */
  readonly body?: {
    readonly type: string;
    readonly content: string | Uint8Array | ((offers: readonly Offer[]) => string);
  };
  /** Statuses besides 2xx that the caller handles itself. */
  readonly tolerate?: readonly number[];
  /** In place of the connection's. */
  readonly readTimeoutSeconds?: number;
}

export interface Response<Body> {
  readonly status: number;
  readonly type: string;
  readonly headers: IncomingMessage['headers'];
  readonly body: Body;
}

/** No reply came. `reason` is Node's code for why, such as ECONNREFUSED. */
export class Unreachable extends DiagnosticError {
  readonly reason: string | undefined;

  constructor(endpoint: Endpoint, cause: unknown) {
    const detail = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
    super(errorDiagnostic('server-unreachable', `Request to ${formatEndpoint(endpoint)} failed: ${detail}`));
    this.reason = (cause as NodeJS.ErrnoException).code;
  }
}

/** The server answered, with an error. */
export class Refused extends DiagnosticError {
  constructor(
    readonly status: number,
    explanation: string,
  ) {
    super(errorDiagnostic('server-refused', `Error ${status} on SERVER: ${explanation}`));
  }
}

export function encodeQuery(query: Query): string {
  const pairs = Object.entries(query).flatMap(([key, values = []]) =>
    [values].flat().map((value) => `${key}=${encodeURIComponent(value)}`),
  );
  return pairs.join('&');
}

/** The `message` of an error body in Puppet's form, or else the body itself. */
export function explanationIn(body: Buffer): string {
  const text = body.toString();
  try {
    return String((JSON.parse(text) as { message?: string }).message ?? text).slice(0, MAX_QUOTED_LENGTH);
  } catch {
    return text.trim().slice(0, MAX_QUOTED_LENGTH);
  }
}

function retryDelaySeconds({ statusCode, headers }: IncomingMessage): number | undefined {
  const after = headers['retry-after'];
  if (after === undefined || (statusCode !== 503 && statusCode !== 429)) return undefined;
  const seconds = /^\d+$/.test(after) ? Number(after) : (Date.parse(after) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds));
}

function sendBody(outgoing: ClientRequest, body: Request['body'], offers: readonly Offer[]): void {
  const content = typeof body?.content === 'function' ? body.content(offers) : body?.content;
  if (typeof content === 'string' && content.length >= MIN_COMPRESSED_LENGTH && offers.includes('gzip')) {
    outgoing.setHeader('Content-Encoding', 'gzip').end(gzipSync(content));
  } else {
    outgoing.end(content);
  }
}

/** Requests to one server, over a connection that is kept open between them. */
export class Connection {
  private readonly agent: https.Agent;
  /** For each socket, since several kinds of server may stand behind one address. */
  private readonly offers = new WeakMap<Socket, readonly Offer[]>();
  private lastOffers: readonly Offer[] = [];

  constructor(
    readonly endpoint: Endpoint,
    tls: TlsOptions,
    private readonly options: ConnectionOptions,
  ) {
    const settings = { ...tls, ...PATIENT_CONNECT, keepAlive: true, timeout: KEEP_ALIVE_MS };
    const proxy = proxyFor(endpoint.host, endpoint.port, options.proxy);
    this.agent = proxy
      ? new TunnelAgent(settings, () => tunnel(proxy, formatEndpoint(endpoint), options.connectTimeoutSeconds * 1000))
      : new https.Agent(settings);
  }

  async request(request: Request): Promise<Response<Buffer>> {
    const response = await this.stream(request);
    return { ...response, body: await this.read(response.body) };
  }

  /** The body must be read to its end, or destroyed. */
  async stream(request: Request): Promise<Response<Readable>> {
    const { log, maxRetryDelaySeconds, signal } = this.options;
    for (let attempt = 0; ; attempt++) {
      const message = await this.send(request);
      const { statusCode: status = 0, headers } = message;
      const compressed = headers['content-encoding'] === 'gzip' && request.method !== 'HEAD' && status !== 304;
      const body = compressed
        ? pipeline(message, createGunzip({ chunkSize: INFLATED_CHUNK_BYTES }), () => {})
        : message;
      if (status < 300 || request.tolerate?.includes(status)) {
        return { status, type: headers['content-type']?.split(';')[0] ?? '', headers, body };
      }
      const explanation = explanationIn(await this.read(body));
      const delay = retryDelaySeconds(message);
      if (delay === undefined || attempt === MAX_BUSY_RETRIES) {
        throw new Refused(status, explanation);
      }
      const seconds = Math.min(delay, maxRetryDelaySeconds);
      log({
        level: 'warning',
        message: `${formatEndpoint(this.endpoint)} is busy; trying again in ${seconds} seconds`,
      });
      await sleep(seconds * 1000, undefined, { signal });
    }
  }

  hasOffered(offer: Offer): boolean {
    return this.lastOffers.includes(offer);
  }

  /** Before a large request: a socket that is new has yet to hear the offers. */
  async renewOffers(): Promise<void> {
    if (this.lastOffers.length === 0 || Object.values(this.agent.freeSockets).flat().length > 0) return;
    await this.read(await this.send({ path: '/status/v1/simple', accept: 'text/plain' }));
  }

  close(): void {
    this.agent.destroy();
  }

  private async read(body: Readable): Promise<Buffer> {
    const chunks: Buffer[] = [];
    await finished(body.on('data', (chunk: Buffer) => chunks.push(chunk))).catch((error: unknown) =>
      Promise.reject(new Unreachable(this.endpoint, error)),
    );
    return Buffer.concat(chunks);
  }

  private send(request: Request): Promise<IncomingMessage> {
    const { method = 'GET', path, query, accept, headers, body } = request;
    const { puppetVersion, connectTimeoutSeconds, signal } = this.options;
    const readTimeoutSeconds = request.readTimeoutSeconds ?? this.options.readTimeoutSeconds;
    return new Promise((resolve, reject) => {
      const outgoing = https.request({
        ...this.endpoint,
        agent: this.agent,
        method,
        path: path.split('/').map(encodeURIComponent).join('/') + (query ? `?${encodeQuery(query)}` : ''),
        signal,
        timeout: connectTimeoutSeconds * 1000,
        headers: {
          Accept: accept,
          'Accept-Encoding': 'gzip',
          'User-Agent': `bunraku (Puppet/${puppetVersion})`,
          'X-Puppet-Version': puppetVersion,
          ...(body && { 'Content-Type': body.type }),
          ...headers,
        },
      });
      let answered = false;
      outgoing.on('timeout', () => outgoing.destroy(new Error('the server did not answer in time')));
      // The kernel accepts connections for a server that hangs, so the handshake counts as connecting.
      outgoing.on('socket', (socket) => {
        const awaitReply = (): unknown => socket.setTimeout(readTimeoutSeconds * 1000);
        if (outgoing.reusedSocket) awaitReply();
        else socket.setTimeout(connectTimeoutSeconds * 1000).once('secureConnect', awaitReply);
        try {
          sendBody(outgoing, body, this.offers.get(socket) ?? []);
        } catch (error) {
          // Thrown from here, it would end the process, and the run's report with it.
          answered = true;
          outgoing.destroy();
          reject(error as Error);
        }
      });
      outgoing.on('response', (message) => {
        answered = true;
        this.lastOffers = (message.headers[OFFERS_HEADER]?.toString().split(',') ?? []) as Offer[];
        this.offers.set(message.socket, this.lastOffers);
        resolve(message);
      });
      outgoing.on('error', (error: NodeJS.ErrnoException) => {
        if (answered) return;
        // The server may close a kept connection just as it is reused.
        if (outgoing.reusedSocket && error.code === 'ECONNRESET') resolve(this.send(request));
        else reject(new Unreachable(this.endpoint, error));
      });
    });
  }
}
