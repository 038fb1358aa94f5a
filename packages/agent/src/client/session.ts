import { finished } from 'node:stream/promises';
import { HELD_HEADER, isQuiet, ORDERS_PATH, splitCatalog } from '@bunraku/catalog';
import type { AgentMessage, Catalog, Offer, Report } from '@bunraku/catalog';
import { catalogFromJson } from '@bunraku/catalog/read-json';
import { Hash, messageOf, problem, Source, toJson } from '@bunraku/values';
import type { FileServices } from '../providers/file/services.ts';
import {
  Connection,
  encodeQuery,
  explanationIn,
  formatEndpoint,
  Unreachable,
  type ConnectionOptions,
  type Endpoint,
  type Request,
} from './connection.ts';
import type { Credentials } from './credentials.ts';
import { remoteBucket, RemoteFiles } from './remote-files.ts';

const JSON_TYPE = 'application/json';
const NOT_JSON =
  'The server cannot write the catalog as JSON, and PSON is not supported. ' +
  'If a value is not UTF-8 text, read it with binary_file() in place of file()';
const FACTS_LIFETIME_MS = 30 * 60_000;

export interface ServerSettings {
  readonly certname: string;
  /** With more than one, the first that says it is running is used. */
  readonly servers: readonly Endpoint[];
  /** What these two leave out is that of the server in use. */
  readonly ca: Partial<Endpoint>;
  readonly reports: Partial<Endpoint>;
}

export interface CatalogQuery {
  readonly environment: string;
  readonly configuredEnvironment: string;
  readonly transactionUuid: string;
}

/** `host`, `host:port` or `[address]:port`. */
export function parseEndpoint(text: string, defaultPort: number): Endpoint {
  const [, address, name, port] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i.exec(text) ?? [];
  const host = address ?? name;
  if (host === undefined) throw problem('bad-server', `'${text}' is not a server: expected HOST or HOST:PORT`);
  return { host, port: port === undefined ? defaultPort : Number(port) };
}

function reportJson(report: Report, offers: readonly Offer[]): string {
  if (!offers.includes('brief-report')) return JSON.stringify(report);
  // One from the outbox has not been checked, and would hold up all later ones.
  const { resource_statuses: statuses = {} } = report as Partial<Report>;
  const eventful = Object.entries(statuses).filter(([, status]) => !isQuiet(status));
  return JSON.stringify({ ...report, resource_statuses: Object.fromEntries(eventful) });
}

/** One run's calls to its servers. */
export class Session {
  /** The first of the list until `chooseServer` has found a better one. */
  server: Endpoint;

  private readonly connections = new Map<string, Connection>();

  constructor(
    private readonly settings: ServerSettings,
    private readonly credentials: Credentials,
    private readonly options: ConnectionOptions,
  ) {
    this.server = settings.servers[0]!;
  }

  get ca(): Endpoint {
    return this.beside(this.settings.ca);
  }

  async chooseServer(): Promise<void> {
    const { servers } = this.settings;
    if (servers.length === 1) return;
    const tls = this.credentials.tls();
    for (const server of servers) {
      // Before enrolment there is nothing to verify a server by, and all that is learnt here is that it is up.
      const probe = new Connection(server, { ...tls, crl: undefined, rejectUnauthorized: !!tls.ca }, this.options);
      try {
        const { status } = await probe.request({
          path: '/status/v1/simple/server',
          accept: 'text/plain',
          tolerate: [503],
        });
        if (status === 503) throw new Error('it is not ready');
        this.server = server;
        return;
      } catch (error) {
        this.options.log({ level: 'warning', message: `Skipping ${formatEndpoint(server)}: ${messageOf(error)}` });
      } finally {
        probe.close();
      }
    }
    throw problem(
      'server-unreachable',
      `No server in server_list is running: ${servers.map(formatEndpoint).join(', ')}`,
    );
  }

  /** The environment that the server's classifier puts this node in. */
  async assignedEnvironment(query: CatalogQuery): Promise<string> {
    const { body } = await this.connectionTo(this.server).request({
      path: `/puppet/v3/node/${this.settings.certname}`,
      query: this.wireQuery(query),
      accept: JSON_TYPE,
    });
    return (JSON.parse(body.toString()) as { environment?: string }).environment ?? query.environment;
  }

  /** `last` is the JSON of an earlier catalog, whose resources need not come again. */
  async catalog(query: CatalogQuery, facts: Hash, last?: Buffer): Promise<{ catalog: Catalog; received: Buffer }> {
    const { certname } = this.settings;
    const form = encodeQuery({
      ...this.wireQuery(query),
      facts_format: JSON_TYPE,
      // Encoded twice, as servers expect.
      facts: encodeURIComponent(this.factsDocument(facts)),
      check_environment: 'true',
      static_catalog: 'false',
      checksum_type: 'sha256',
    });
    const held = last && splitCatalog(last);
    const { status, headers, body } = await this.connectionTo(this.server).request({
      method: 'POST',
      path: `/puppet/v3/catalog/${certname}`,
      query: { environment: query.environment },
      accept: `application/vnd.puppet.rich+json, ${JSON_TYPE}`,
      headers: held ? { [HELD_HEADER]: held.digest } : {},
      body: { type: 'application/x-www-form-urlencoded', content: form },
      tolerate: [406],
    });
    // Puppet would fall back to PSON, in which Deferred and Binary values silently turn into their descriptions.
    if (status === 406) throw problem('server-refused', `${NOT_JSON} (${explanationIn(body)})`);
    const received = held && headers[HELD_HEADER] === held.digest ? Buffer.concat([body, held.content]) : body;
    const text = new TextDecoder('utf-8', { fatal: true }).decode(received);
    const catalog = catalogFromJson(new Source(`catalog from ${formatEndpoint(this.server)}`, text));
    if (catalog.name !== certname) {
      throw problem('wrong-catalog', `The server sent the catalog of '${catalog.name}', not that of '${certname}'`);
    }
    return { catalog, received };
  }

  submitFacts(environment: string, facts: Hash): Promise<void> {
    return this.submit(this.server, 'facts', environment, this.factsDocument(facts));
  }

  /** If the server has gone since the run began, the next of the list gets it. */
  async submitReport(report: Report): Promise<void> {
    const { reports, servers } = this.settings;
    const send = (): Promise<void> =>
      this.submit(this.beside(reports), 'report', report.environment, (offers) => reportJson(report, offers));
    try {
      await send();
    } catch (error) {
      if (!(error instanceof Unreachable) || servers.length === 1 || reports.host !== undefined) throw error;
      await this.chooseServer();
      await send();
    }
  }

  /** Gives the JSON of an order, if the server has one. */
  async exchange(message: AgentMessage): Promise<string | undefined> {
    const { status, body } = await this.connectionTo(this.server).request({
      method: 'POST',
      path: `${ORDERS_PATH}/${this.settings.certname}`,
      accept: JSON_TYPE,
      body: { type: JSON_TYPE, content: JSON.stringify(message) },
    });
    return status === 204 ? undefined : body.toString();
  }

  /** The server ends the connection when it may have an order, so that any end means the same. */
  async awaitOrder(longestSeconds: number): Promise<void> {
    const path = `${ORDERS_PATH}/${this.settings.certname}`;
    const { body } = await this.connectionTo(this.server).stream({
      path,
      accept: 'text/plain',
      readTimeoutSeconds: longestSeconds,
    });
    await finished(body.resume()).catch(() => {});
  }

  files(environment: string, codeId?: string): RemoteFiles {
    const connectionTo = (server: string | undefined): Connection =>
      this.connectionTo(server === undefined ? this.server : parseEndpoint(server, this.server.port));
    return new RemoteFiles(connectionTo, environment, codeId);
  }

  fileServices(catalog: Catalog): FileServices {
    const { environment, codeId } = catalog;
    return {
      server: this.files(environment, codeId ?? undefined).expecting(catalog),
      remoteBucket: (host, port) => remoteBucket(this.connectionTo(this.beside({ host, port })), environment),
      authorities: [this.credentials.tls().ca ?? []].flat().map(String),
    };
  }

  close(): void {
    for (const connection of this.connections.values()) connection.close();
  }

  private beside({ host = this.server.host, port = this.server.port }: Partial<Endpoint>): Endpoint {
    return { host, port };
  }

  private wireQuery({ environment, configuredEnvironment, transactionUuid }: CatalogQuery): Record<string, string> {
    return { environment, configured_environment: configuredEnvironment, transaction_uuid: transactionUuid };
  }

  private factsDocument(values: Hash): string {
    const [timestamp, expiration] = [0, FACTS_LIFETIME_MS].map((ms) => new Date(Date.now() + ms).toISOString());
    return toJson(Hash.of({ name: this.settings.certname, values, timestamp, expiration }));
  }

  private async submit(
    server: Endpoint,
    route: string,
    environment: string,
    content: NonNullable<Request['body']>['content'],
  ): Promise<void> {
    const connection = this.connectionTo(server);
    await connection.renewOffers();
    await connection.request({
      method: 'PUT',
      path: `/puppet/v3/${route}/${this.settings.certname}`,
      query: { environment },
      accept: JSON_TYPE,
      body: { type: JSON_TYPE, content },
    });
  }

  private connectionTo(endpoint: Endpoint): Connection {
    const key = formatEndpoint(endpoint);
    let connection = this.connections.get(key);
    if (!connection) {
      if (!this.credentials.complete) throw problem('not-enrolled', 'This machine has no certificate yet');
      connection = new Connection(endpoint, this.credentials.tls(), this.options);
      this.connections.set(key, connection);
    }
    return connection;
  }
}
