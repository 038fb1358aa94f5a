import fs from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import type { CacheSettings } from '@bunraku/fleet/modules';
import { WaitingRoom } from '@bunraku/fleet/orders';
import { Versions } from '@bunraku/fleet/versions';
import { SslDirectory, type KeyKind } from '@bunraku/pki';
import {
  CertificateAuthority,
  serverCredentials,
  Trust,
  type AuthoritySettings,
  type AutosignSetting,
} from '@bunraku/pki/ca';
import type { Classifier } from '@bunraku/site/classifier';
import type { ReportSettings } from '@bunraku/site/reporting';
import { Catalogs, type CatalogSettings, type CompilePool } from '@bunraku/site/serving';
import type { Retention, Store } from '@bunraku/store';
import { DiagnosticError, problem } from '@bunraku/values';
import type { Logger } from 'pino';
import { AccessRules } from './access/access-rules.ts';
import { readAuthConf } from './access/auth-conf.ts';
import { compileObserver, gaugeCompiles } from './compile-telemetry.ts';
import { Chores } from './chores.ts';
import { Environments } from './environments.ts';
import { attendFleet } from './fleet-chores.ts';
import { FileTree } from './files/file-tree.ts';
import { Mounts } from './files/mounts.ts';
import { createApp, isAdministrator, type AppOptions } from './http/app.ts';
import { Listener } from './http/listener.ts';
import { startProcessors } from './report-processing.ts';
import { allRoutes } from './routes/index.ts';
import { countNodes, healthOf } from './store-watch.ts';
import { scheduleSweeps } from './sweeping.ts';
import type { Telemetry } from './telemetry.ts';

/** A revocation made anywhere takes effect within about this time. */
const TRUST_POLL_MS = 500;
/** Requests do not wait for this: they ask the store, and build what is missing. */
const DEPLOY_POLL_MS = 2000;
const HOUR_MS = 3_600_000;
const FOREIGN_TERM_WARNING_MS = 180 * 24 * HOUR_MS;

export interface ServerSettings extends CatalogSettings {
  /** Undefined for every address, IPv6 too where the machine has it. */
  readonly bind: string | undefined;
  readonly port: number;
  readonly alternativeNames: readonly string[];
  readonly ssldir: string;
  /** For a server that has no key yet. */
  readonly newKey: KeyKind;
  readonly authority: AuthoritySettings;
  readonly autosign: AutosignSetting;
  readonly fileServerConf: string;
  /** The path of Puppet Server's `auth.conf`, if one is followed. */
  readonly authConf: string | undefined;
  readonly reports: ReportSettings;
  readonly retention: Retention;
  /** A node that has not reported for this many seconds is stale. */
  readonly staleAfter: number;
  readonly queryAllowlist: readonly string[];
}

export interface ServerParts {
  readonly pool: CompilePool;
  readonly store: Store;
  readonly classifier: Classifier;
  readonly telemetry: Telemetry;
  /** For building a version that was deployed on another machine. */
  readonly moduleCache: () => Promise<CacheSettings>;
  /** Called on the first request for a page. */
  loadConsole(isAdministrator: (request: IncomingMessage) => boolean): Promise<AppOptions['console']>;
}

export interface RunningServer {
  /** Resolves if a later release upgrades the store. The caller must then stop the server, without waiting. */
  readonly outdated: Promise<DiagnosticError>;
  /** Resolves when the requests in progress have been answered, or their time is up. */
  stop(drainSeconds: number): Promise<void>;
}

function namesOf({ certname, alternativeNames, bind }: ServerSettings): string[] {
  const bound = bind && isIP(bind) && !['0.0.0.0', '::'].includes(bind) ? [bind] : [];
  // `puppet` is the server that an agent with no settings looks for.
  const others = alternativeNames.length > 0 ? alternativeNames : ['puppet'];
  return [...new Set([certname, ...others, 'localhost', '127.0.0.1', ...bound])];
}

async function maintain(authority: CertificateAuthority, log: Logger): Promise<void> {
  await authority.refreshCrl();
  const { endsAt } = await authority.extendTerm();
  if (endsAt - Date.now() > FOREIGN_TERM_WARNING_MS) return;
  const day = new Date(endsAt).toISOString().slice(0, 10);
  log.warn(`The CA expires on ${day}. Have the CA above it sign it again, then run 'bunraku ca import'`);
}

async function openAuthority(
  settings: ServerSettings,
  store: Store,
  files: SslDirectory,
  log: Logger,
): Promise<CertificateAuthority> {
  const authority = new CertificateAuthority(store, settings.authority);
  // The file is looked at first: a server that starts beside us writes it only after it has stored its CA.
  const trustsOne = files.read('authority') !== undefined;
  if (!(await store.authority.get())) {
    if (trustsOne) {
      throw problem('foreign-authority', `The store holds no CA, but ${files.path('authority')} trusts one`, {
        hint: "Run 'bunraku ca import CADIR' to keep that CA and its agents, or use another ssldir to start afresh.",
      });
    }
    await authority.create(settings.certname);
  }
  await maintain(authority, log);
  return authority;
}

/** Resolves when the server is ready for agents. */
export async function startServer(settings: ServerSettings, parts: ServerParts): Promise<RunningServer> {
  const { store, classifier, telemetry } = parts;
  const { log } = telemetry;
  const authConf = settings.authConf === undefined ? undefined : readAuthConf(settings.authConf, settings.oidNames);
  const versions = new Versions(store, settings.compiler.environmentpath, parts.moduleCache, (entry) =>
    telemetry.relay(entry),
  );
  const environments = new Environments(settings.compiler, versions);
  const mounts = new Mounts(environments, settings.fileServerConf);
  const catalogs = new Catalogs(settings, {
    pool: parts.pool,
    store,
    classifier,
    environments,
    versions,
    observer: compileObserver(telemetry),
  });
  gaugeCompiles(telemetry, catalogs);

  const files = new SslDirectory(settings.ssldir, settings.certname);
  const serverNames = namesOf(settings);
  const authority = await openAuthority(settings, store, files, log);
  const trust = new Trust(store, await authority.record());
  let credentials = await serverCredentials(authority, trust, files, serverNames, settings.newKey);

  const processors = startProcessors(settings, { store, environments, telemetry });
  const waitingRoom = new WaitingRoom(store);
  const routes = allRoutes({
    waitingRoom,
    store,
    telemetry,
    log,
    authority,
    trust,
    catalogs,
    environments,
    processors,
    mounts,
    tree: new FileTree(),
    serverNames,
    certname: settings.certname,
    autosign: settings.autosign,
    queryAllowlist: settings.queryAllowlist,
    environmentpath: settings.compiler.environmentpath,
    isHealthy: healthOf(store),
  });
  let pages: Promise<AppOptions['console']> | undefined;
  const app = createApp({
    routes,
    rules: authConf && new AccessRules(authConf, routes),
    trust,
    telemetry,
    puppetVersion: settings.compiler.puppetVersion,
    followsNodeVersion: settings.compiler.followsNodeVersion,
    offers: ['gzip', 'file-batch', ...(processors.needWholeReports ? [] : (['brief-report'] as const))],
    console: async (request, response) => (await (pages ??= parts.loadConsole(isAdministrator)))(request, response),
  });
  const listener = new Listener(credentials, app);
  telemetry.gauge('bunraku_connections', 'Open connections', () => listener.connections);
  countNodes(telemetry, store, settings.staleAfter);
  const chores = new Chores(log);
  await scheduleSweeps(chores, store, settings.retention, log);
  const { address, port } = await listener.listen(settings.bind, settings.port);
  log.info({ address, port, certname: settings.certname, workers: settings.workers }, 'listening');

  if (authConf) log.info(`Following the access rules of ${settings.authConf}`);
  if (typeof settings.autosign === 'string' && !fs.existsSync(settings.autosign)) {
    log.warn(`The autosign file ${settings.autosign} does not exist, so nothing is autosigned`);
  }

  async function renewCredentials(): Promise<void> {
    const next = await serverCredentials(authority, trust, files, serverNames, settings.newKey);
    if (next.cert !== credentials.cert) listener.useCredentials(next);
    credentials = next;
  }

  chores.repeat('watch the CA', { everyMs: TRUST_POLL_MS }, async () => {
    await trust.refresh();
    if (trust.bundle !== credentials.ca) await renewCredentials();
  });
  chores.repeat('follow deploys', { everyMs: DEPLOY_POLL_MS, firstMs: 0 }, () => versions.sync());
  const leaveFleet = attendFleet(chores, store, waitingRoom, telemetry);
  chores.repeat('renew certificates', { everyMs: HOUR_MS }, async () => {
    await maintain(authority, log);
    await renewCredentials();
  });
  // Another server may upgrade the store, after which this one could misread exports or spoil them.
  const outdated = new Promise<DiagnosticError>((resolve) => {
    chores.repeat("watch the store's version", { everyMs: TRUST_POLL_MS }, () =>
      store.checkVersion().catch((error: unknown) => {
        if (error instanceof DiagnosticError && error.diagnostic.code === 'store-too-new') resolve(error);
        throw error;
      }),
    );
  });

  return {
    outdated,
    async stop(drainSeconds) {
      log.info('draining');
      leaveFleet();
      const endsAt = performance.now() + drainSeconds * 1000;
      const unfinished = await listener.drain(drainSeconds * 1000);
      await processors.close(endsAt - performance.now());
      chores.stop();
      await catalogs.close();
      log[unfinished > 0 ? 'warn' : 'info']({ unfinished }, 'stopped');
    },
  };
}
