import { AgentState, Credentials, parseEndpoint, Session, type Endpoint } from '@bunraku/agent/client';
import type { ConnectionOptions, RetrievalSettings } from '@bunraku/agent/client';
import type { Log } from '@bunraku/values';
import { alternativeNames, keyKind } from '../server/certificate-settings.ts';
import type { Settings } from '../settings/settings.ts';
import { usageError } from '../shell/command.ts';

/** Empty only for a run from the cache, which can do without. */
export function serversOf(settings: Settings): Endpoint[] {
  const [server, list] = [settings.get('server'), settings.get('server_list')];
  const serverWins = list.length === 0 || (settings.isFlag('server') && !settings.isFlag('server_list'));
  const names = serverWins ? [server ?? []].flat() : list;
  if (names.length === 0 && !settings.get('use_cached_catalog')) {
    throw usageError('No server is set, and there is no default', 'Give --server, or set server or server_list.');
  }
  return names.map((name) => parseEndpoint(name, settings.get('serverport')));
}

export const agentState = (settings: Settings): AgentState =>
  new AgentState(
    { vardir: settings.get('vardir'), statedir: settings.get('statedir') },
    settings.get('certname'),
    settings.get('agent_disabled_lockfile'),
  );

export const retrievalSettings = (settings: Settings): RetrievalSettings => ({
  environment: settings.get('environment'),
  environmentIsExplicit: settings.isFlag('environment'),
  strictEnvironment: settings.get('strict_environment_mode'),
  pluginsync: settings.get('pluginsync'),
  ignorePluginErrors: settings.get('ignore_plugin_errors'),
  libdir: settings.get('libdir'),
  pluginfactdest: settings.get('pluginfactdest'),
  noop: settings.get('noop'),
});

function otherServer(settings: Settings, role: 'ca' | 'report'): Partial<Endpoint> {
  const host = settings.get(`${role}_server`);
  return {
    host,
    port: host !== undefined || settings.isSet(`${role}_port`) ? settings.get(`${role}_port`) : undefined,
  };
}

const connectionOptions = (settings: Settings, log: Log, signal?: AbortSignal): ConnectionOptions => ({
  puppetVersion: settings.get('puppet_version'),
  connectTimeoutSeconds: settings.get('http_connect_timeout'),
  readTimeoutSeconds: settings.get('http_read_timeout'),
  maxRetryDelaySeconds: Math.max(1, settings.get('runinterval')),
  log,
  signal,
});

export const credentialsOf = (settings: Settings, log: Log, signal?: AbortSignal): Credentials =>
  new Credentials(
    {
      ssldir: settings.get('ssldir'),
      certname: settings.get('certname'),
      keyKind: keyKind(settings),
      alternativeNames: alternativeNames(settings),
      csrAttributes: settings.get('csr_attributes'),
      caFingerprint: settings.get('ca_fingerprint'),
      checkRevocation: settings.get('certificate_revocation') !== 'false',
      caRefreshSeconds: settings.get('ca_refresh_interval'),
      crlRefreshSeconds: settings.get('crl_refresh_interval'),
      renewalSeconds: settings.get('hostcert_renewal_interval'),
    },
    connectionOptions(settings, log, signal),
  );

export interface Client {
  readonly credentials: Credentials;
  /** Undefined if no server is set. */
  readonly session: Session | undefined;
}

/** `signal` ends the requests in progress, and fails later ones. */
export function createClient(settings: Settings, log: Log, signal: AbortSignal): Client {
  const credentials = credentialsOf(settings, log, signal);
  const servers = serversOf(settings);
  if (servers.length === 0) return { credentials, session: undefined };
  const [ca, reports] = [otherServer(settings, 'ca'), otherServer(settings, 'report')];
  const where = { certname: settings.get('certname'), servers, ca, reports };
  return { credentials, session: new Session(where, credentials, connectionOptions(settings, log, signal)) };
}
