import path from 'node:path';
import {
  AgentState,
  parseEndpoint,
  type AgentSettings,
  type ClientSettings,
  type Endpoint,
  type StandbySettings,
} from '@bunraku/agent/client';
import { factOptions } from '../facts/machine-facts.ts';
import { proxySettings, runSettings } from '../run/run-settings.ts';
import { alternativeNames, keyKind } from '../server/certificate-settings.ts';
import type { Settings } from '../settings/settings.ts';

function serversOf(settings: Settings): Endpoint[] {
  const [server, list] = [settings.get('server'), settings.get('server_list')];
  const serverWins = list.length === 0 || (settings.isFlag('server') && !settings.isFlag('server_list'));
  const names = serverWins ? [server ?? []].flat() : list;
  return names.map((name) => parseEndpoint(name, settings.get('serverport')));
}

export const agentState = (settings: Settings): AgentState =>
  new AgentState(
    { vardir: settings.get('vardir'), statedir: settings.get('statedir') },
    settings.get('certname'),
    settings.get('agent_disabled_lockfile'),
  );

const retrievalSettings = (settings: Settings): AgentSettings['retrieval'] => ({
  environment: settings.get('environment'),
  environmentIsExplicit: settings.isFlag('environment') || !settings.get('use_last_environment'),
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

export const clientSettings = (settings: Settings): ClientSettings => ({
  credentials: {
    ssldir: settings.get('ssldir'),
    certname: settings.get('certname'),
    keyKind: keyKind(settings),
    alternativeNames: alternativeNames(settings),
    csrAttributes: settings.get('csr_attributes'),
    oidMappingFile: settings.get('trusted_oid_mapping_file'),
    caFingerprint: settings.get('ca_fingerprint'),
    checkRevocation: settings.get('certificate_revocation') !== 'false',
    caRefreshSeconds: settings.get('ca_refresh_interval'),
    crlRefreshSeconds: settings.get('crl_refresh_interval'),
    renewalSeconds: settings.get('hostcert_renewal_interval'),
  },
  connection: {
    puppetVersion: settings.get('puppet_version'),
    connectTimeoutSeconds: settings.get('http_connect_timeout'),
    readTimeoutSeconds: settings.get('http_read_timeout'),
    proxy: proxySettings(settings),
    maxRetryDelaySeconds: Math.max(1, settings.get('runinterval')),
  },
  servers: {
    certname: settings.get('certname'),
    servers: serversOf(settings),
    ca: otherServer(settings, 'ca'),
    reports: otherServer(settings, 'report'),
  },
});

export const standbySettings = (settings: Settings): StandbySettings => ({
  ...clientSettings(settings),
  state: agentState(settings),
});

export const agentSettings = (settings: Settings): AgentSettings => ({
  ...clientSettings(settings),
  state: agentState(settings),
  retrieval: retrievalSettings(settings),
  run: runSettings(settings, 'agent'),
  inEnvironment: (environment) => {
    const moved = settings.with({ environment });
    const libdir = moved.get('libdir');
    // The synced plugins are laid out as an environment's own `lib` is, so Deferred values find their functions.
    const code = { modulepath: [], environmentRoots: { [environment]: path.dirname(libdir) } };
    return { libdir, run: runSettings(moved, 'agent', code) };
  },
  // Ruby's facts see the environment of the run, whereas agent_specified_environment is the configured one.
  factOptions: (environment, log) => ({
    ...factOptions(settings, log),
    setting: factOptions(settings.with({ environment }), log).setting,
  }),
  useCachedCatalog: settings.get('use_cached_catalog'),
  useCacheOnFailure: settings.get('usecacheonfailure'),
  resubmitFacts: settings.get('resubmit_facts'),
  sendsReport: settings.get('report'),
  splaySeconds: settings.get('splay') ? settings.get('splaylimit') : 0,
  timeoutSeconds: settings.get('runtimeout'),
  forCertificate: {
    // As in Puppet, a single run waits only if its command line says so.
    intervalSeconds: settings.isFlag('waitforcert') ? settings.get('waitforcert') : 0,
    limitSeconds: settings.get('maxwaitforcert'),
  },
  forLock: { intervalSeconds: settings.get('waitforlock'), limitSeconds: settings.get('maxwaitforlock') },
});
