/** Asks a server what agents ask it. It shares the machine with the server, so it does as little as it can. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import tls from 'node:tls';
import { gunzipSync } from 'node:zlib';
import { factsOf } from './own-facts.ts';
import { shell } from './processes.ts';
import { PORT } from './servers.ts';
import type { Site, WireCatalog } from './site.ts';

const KEY_FILE = 'client.key';
const REPLY_TIMEOUT_MS = 600_000;

export interface Identity {
  readonly ca: string;
  readonly cert: string;
  readonly key: string;
}

export interface Reply {
  readonly wireBytes: number;
  text(): string;
}

export const catalogIn = (reply: Reply): WireCatalog => JSON.parse(reply.text()) as WireCatalog;

/**
 * It sends its chain, as agents do, but saves itself the check of the server's. The key exchange is the one that OpenSSL
 * offers first unless a machine says otherwise.
 */
export const contextOf = ({ ca, cert, key }: Identity): tls.SecureContext =>
  tls.createSecureContext({ cert: `${cert.trim()}\n${ca}`, key, ca: [], ecdhCurve: 'X25519:P-256' });

/** One TLS connection. It starts with a full handshake, since a new agent has no session to resume. */
export class Connection {
  private readonly agent: https.Agent;

  constructor(
    secureContext: tls.SecureContext,
    private readonly port = PORT,
  ) {
    this.agent = new https.Agent({ secureContext, rejectUnauthorized: false, keepAlive: true, noDelay: true });
  }

  async ask(method: string, path: string, body?: string, type = 'application/json'): Promise<Reply> {
    const accepted = path.includes('/catalog/') ? 'application/vnd.puppet.rich+json' : 'application/json';
    const request = https.request({
      host: '127.0.0.1',
      servername: 'localhost',
      port: this.port,
      method,
      path,
      agent: this.agent,
      timeout: REPLY_TIMEOUT_MS,
      headers: {
        Host: `localhost:${this.port}`,
        Accept: path.startsWith('/puppet-ca/') ? 'text/plain' : accepted,
        'Accept-Encoding': 'gzip',
        'X-Puppet-Version': '7.23.0',
        ...(body !== undefined && { 'Content-Type': type }),
      },
    });
    request.on('timeout', () => request.destroy(new Error(`${method} ${path} got no answer`)));
    const [response] = (await once(request.end(body), 'response')) as [IncomingMessage];
    const chunks: Buffer[] = [];
    await once(
      response.on('data', (chunk: Buffer) => chunks.push(chunk)),
      'end',
    );
    const bytes = Buffer.concat(chunks);
    const text = (): string => (response.headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes).toString();
    if (response.statusCode !== 200)
      throw new Error(`${method} ${path}: ${response.statusCode} ${text().slice(0, 1000)}`);
    return { wireBytes: bytes.length + (body?.length ?? 0), text };
  }

  close(): void {
    this.agent.destroy();
  }
}

/** Has the running server sign a certificate. All nodes have the same key. */
export async function enrol(node: string, ca: string): Promise<Identity> {
  if (!fs.existsSync(KEY_FILE)) shell(`openssl genrsa -out ${KEY_FILE} 2048`);
  const request = shell(`openssl req -new -key ${KEY_FILE} -subj "/CN=$(cat)"`, node);
  const stranger = new Connection(tls.createSecureContext({ ca }));
  await stranger.ask('PUT', `/puppet-ca/v1/certificate_request/${node}`, request, 'text/plain');
  const cert = (await stranger.ask('GET', `/puppet-ca/v1/certificate/${node}`)).text();
  stranger.close();
  return { ca, cert, key: fs.readFileSync(KEY_FILE, 'utf8') };
}

export class Agents {
  readonly identities = new Map<string, tls.SecureContext>();
  private requests = 0;

  constructor(private readonly site: Pick<Site, 'facts'>) {}

  static async enrol(site: Site, ca: string): Promise<Agents> {
    const agents = new Agents(site);
    for (const node of site.nodes) agents.identities.set(node, contextOf(await enrol(node, ca)));
    return agents;
  }

  async connect<Result>(
    node: string,
    use: (connection: Connection) => Promise<Result>,
    port?: number,
  ): Promise<Result> {
    const connection = new Connection(this.identities.get(node)!, port);
    try {
      return await use(connection);
    } finally {
      connection.close();
    }
  }

  /** No two requests have the same facts. */
  askForCatalog(connection: Connection, node: string, environment = 'production'): Promise<Reply> {
    const seconds = 100_000 + ++this.requests;
    const values = {
      ...factsOf(node, this.site.facts),
      uptime_seconds: seconds,
      system_uptime: { days: 1, hours: Math.floor(seconds / 3600), seconds, uptime: '1 day' },
    };
    const facts = JSON.stringify({ name: node, values, timestamp: new Date().toISOString() });
    // Agents encode the facts twice. URLSearchParams would take several times as long over it.
    const encoded = encodeURIComponent(encodeURIComponent(facts));
    const form = `environment=${environment}&facts_format=application%2Fjson&facts=${encoded}&transaction_uuid=${randomUUID()}`;
    const path = `/puppet/v3/catalog/${node}?environment=${environment}`;
    return connection.ask('POST', path, form, 'application/x-www-form-urlencoded');
  }

  catalog(node: string, environment?: string): Promise<Reply> {
    return this.connect(node, (connection) => this.askForCatalog(connection, node, environment));
  }
}
