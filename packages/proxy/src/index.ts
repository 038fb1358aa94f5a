import http from 'node:http';
import https from 'node:https';
import { unescape } from 'node:querystring';
import type { Duplex } from 'node:stream';
import { messageOf } from '@bunraku/values';

/** Node's own 250 ms gives up on a far or busy server that has a second address. */
export const PATIENT_CONNECT = { autoSelectFamilyAttemptTimeout: 5000 };

export interface ProxySettings {
  readonly host: string | undefined;
  readonly port: number;
  /** This and the password are percent-encoded, as in a URL. */
  readonly user: string | undefined;
  readonly password: string | undefined;
  /** Hosts to reach directly, with commas between. */
  readonly exceptions: string;
}

export interface Proxy {
  readonly host: string;
  readonly port: number;
  readonly headers: Readonly<Record<string, string>>;
}

/** An entry is the end of a name, with `*` for anything, and may name a port. */
function isExcepted(exceptions: string, host: string, port: number): boolean {
  return exceptions.split(',').some((entry) => {
    const [, ending = '', wanted] = /^(.*?)(?:(?<!:):(\d+))?$/s.exec(entry.trim())!;
    const pattern = ending.replaceAll(/[^\w*]/g, '\\$&').replaceAll('*', '.*');
    return (
      ending !== '' && new RegExp(`${pattern}$`, 'i').test(host) && (wanted === undefined || Number(wanted) === port)
    );
  });
}

/** Undefined for a direct connection. The URL that is `named` and the variable `no_proxy` win over the settings, as in Puppet. */
export function proxyFor(
  host: string,
  port: number,
  settings: ProxySettings | undefined,
  named = process.env.http_proxy ?? process.env.HTTP_PROXY ?? '',
): Proxy | undefined {
  if (!settings) return undefined;
  const { no_proxy, NO_PROXY } = process.env;
  const url = /^https?:/i.test(named) && URL.canParse(named) ? new URL(named) : undefined;
  const proxyHost = url?.hostname.replaceAll(/[[\]]/g, '') ?? settings.host;
  if (proxyHost === undefined || isExcepted(no_proxy ?? NO_PROXY ?? settings.exceptions, host, port)) return undefined;
  const [user, password = ''] = url?.username ? [url.username, url.password] : [settings.user, settings.password];
  const login = Buffer.from(unescape(`${user}:${password}`)).toString('base64');
  return {
    host: proxyHost,
    port: url ? Number(url.port || (url.protocol === 'https:' ? 443 : 80)) : settings.port,
    headers: user === undefined ? {} : { 'Proxy-Authorization': `Basic ${login}` },
  };
}

/** A connection to `authority`, which is HOST:PORT, through the proxy. */
export function tunnel(proxy: Proxy, authority: string, timeoutMs: number): Promise<Duplex> {
  return new Promise((resolve, reject) => {
    const fail = (reason: string): void => reject(new Error(`the proxy ${proxy.host}:${proxy.port} ${reason}`));
    const headers = { ...proxy.headers, Host: authority };
    const options = { ...proxy, ...PATIENT_CONNECT, method: 'CONNECT', path: authority, headers };
    const request = http.request({ ...options, agent: false, timeout: timeoutMs });
    request.on('timeout', () => request.destroy(new Error('it did not answer in time')));
    request.on('error', (error) =>
      fail(`failed: ${messageOf(error instanceof AggregateError ? error.errors[0] : error)}`),
    );
    request.on('connect', ({ statusCode, statusMessage }, socket) => {
      if (statusCode === 200) return resolve(socket.setTimeout(0));
      socket.destroy();
      fail(`answered ${statusCode} ${statusMessage}`);
    });
    request.end();
  });
}

/** TLS from end to end, inside a tunnel. */
export class TunnelAgent extends https.Agent {
  constructor(
    options: https.AgentOptions,
    private readonly open: () => Promise<Duplex>,
  ) {
    super(options);
  }

  override createConnection(
    options: https.RequestOptions,
    done: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    this.open().then(
      (socket) => done(null, super.createConnection({ ...options, socket } as https.RequestOptions)!),
      (error: Error) => done(error, undefined as never),
    );
  }
}

/** What a request for `url` needs in order to go through its proxy. Undefined for a direct connection. */
export function routeThroughProxy(
  url: URL,
  timeoutMs: number,
  settings: ProxySettings | undefined,
  named?: string,
): (https.RequestOptions & { readonly headers?: Proxy['headers'] }) | undefined {
  const secure = url.protocol === 'https:';
  const port = Number(url.port || (secure ? 443 : 80));
  const proxy = proxyFor(url.hostname, port, settings, named);
  if (!proxy) return undefined;
  if (secure) return { agent: new TunnelAgent({}, () => tunnel(proxy, `${url.hostname}:${port}`, timeoutMs)) };
  const [path, headers] = [url.origin + url.pathname + url.search, { ...proxy.headers, Host: url.host }];
  return { hostname: proxy.host, port: proxy.port, path, headers };
}
