import fs from 'node:fs';
import path from 'node:path';
import type { Worker } from 'node:worker_threads';
import { readOidNames } from '@bunraku/pki';
import { startServer, Telemetry, type ServerSettings } from '@bunraku/server';
import type { CompilePool, PoolSettings } from '@bunraku/site/compile-pool';
import { createClassifier } from '@bunraku/site/classifier';
import { openStoreThread } from '@bunraku/store/thread';
import { messageOf, problem } from '@bunraku/values';
import { cacheSettings, r10kConfig } from '../site/module-cache.ts';
import type { Settings } from '../settings/settings.ts';
import { classifierOptions, externalTrust } from '../site/classifier.ts';
import { logLevel } from '../terminal/logger.ts';
import { upgradeWatcher } from '../terminal/progress.ts';
import { authConfFile } from './auth-conf-file.ts';
import { alternativeNames, authoritySettings, keyKind } from './certificate-settings.ts';
import { createInspector } from './inspector.ts';
import { classifierNeeds } from './foreman.ts';
import { reportSettings } from './report-settings.ts';

/** What is started before the server's own code is loaded. */
export interface Threads {
  readonly poolSettings: PoolSettings;
  readonly pool: CompilePool;
  readonly storeThread: Worker;
}

function autosignSetting(settings: Settings): ServerSettings['autosign'] {
  const value = settings.get('autosign');
  if (/^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
  // Puppet's default is the path of a file that most sites do not have.
  if (path.isAbsolute(value) || fs.existsSync(value)) return path.resolve(value);
  throw problem('bad-setting', `The setting autosign must be true, false or the path of a file, not '${value}'`);
}

function serverSettings(
  settings: Settings,
): Omit<ServerSettings, keyof PoolSettings | 'newKey' | 'authConf' | 'reports' | 'oidNames' | 'factsFolders'> {
  return {
    bind: settings.get('bind'),
    port: settings.get('serverport'),
    certname: settings.get('certname'),
    alternativeNames: alternativeNames(settings),
    ssldir: settings.get('ssldir'),
    authority: authoritySettings(settings),
    autosign: autosignSetting(settings),
    fileServerConf: settings.get('fileserverconfig'),
    retention: { nodeTtl: settings.get('node_ttl'), reportTtl: settings.get('report_ttl') },
    staleAfter: settings.get('stale_after'),
    queryAllowlist: settings.get('query_allowlist'),
    externalTrust: externalTrust(settings),
    maxQueued: settings.get('max_queued_requests'),
    defaultEnvironment: settings.get('environment'),
  };
}

/** Runs a server until SIGTERM or SIGINT, or until a later release upgrades its store. */
export async function serve(settings: Settings, { poolSettings, pool, storeThread }: Threads): Promise<void> {
  const plain = { ...poolSettings, ...serverSettings(settings) };
  const destination = settings.get('logdest');
  const logFile = destination === 'console' ? undefined : path.resolve(settings.get('logdir'), destination);
  const telemetry = new Telemetry(logLevel(settings), logFile);
  const stopRequested = new Promise<void>((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => resolve());
  });
  // Unhandled, SIGHUP would end the server.
  for (const signal of ['SIGHUP', 'SIGUSR1', 'SIGUSR2']) process.on(signal, () => telemetry.reopenLog());

  const warn = (message: string): void => telemetry.log.warn(message);
  const classifier = classifierOptions(settings, (entry) => telemetry.relay(entry));
  const { factsFolders, timeoutSeconds, isForeman } = classifierNeeds(settings, classifier, warn);
  const wanted: ServerSettings = {
    ...plain,
    factsFolders,
    // Handshakes cost far less with an EC key, but Foreman's scripts read this one as RSA.
    newKey: isForeman || settings.isSet('key_type') ? keyKind(settings) : { type: 'ec' },
    authConf: authConfFile(settings, warn),
    reports: reportSettings(settings, classifier.secureContext!),
    oidNames: await readOidNames(settings.get('trusted_oid_mapping_file')),
  };

  const opening = openStoreThread(
    settings.get('database'),
    upgradeWatcher((entry) => telemetry.relay(entry), false),
    storeThread,
  );
  // An upgrade may take long, and can be cut off anywhere.
  const store = await Promise.race([opening, stopRequested]);
  if (!store) return;
  try {
    const server = await startServer(wanted, {
      pool,
      store,
      telemetry,
      classifier: createClassifier({ ...classifier, timeoutSeconds, store }),
      moduleCache: async () => cacheSettings(settings, await r10kConfig(settings)),
      async loadConsole(isAdministrator) {
        const { createConsole } = await import('@bunraku/console');
        const logFailure = (error: unknown): void => telemetry.log.error(messageOf(error));
        const inspector = createInspector(settings);
        return createConsole({
          store,
          staleAfter: settings.get('stale_after'),
          inspector,
          logFailure,
          isAdministrator,
        });
      },
    });
    const failure = await Promise.race([stopRequested, server.outdated]);
    await server.stop(failure ? 0 : settings.get('drain_timeout'));
    if (failure) throw failure;
  } finally {
    await store.close();
  }
}
