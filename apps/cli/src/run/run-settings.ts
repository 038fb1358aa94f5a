import type { RunSettings } from '@bunraku/agent';
import type { CompilerSettings } from '@bunraku/compiler';
import { diskHost } from '@bunraku/host/disk';
import { settingsForRuby } from '../settings/visible-settings.ts';
import type { Settings } from '../settings/settings.ts';
import { compilerSettings } from '../site/compiler-settings.ts';
import { logLevel } from '../terminal/logger.ts';
import { print } from '../terminal/output.ts';

const transactionSettings = (settings: Settings, mode: RunSettings['mode']): RunSettings['transaction'] => ({
  statedir: settings.get('statedir'),
  journalKeep: settings.get('journal_keep'),
  journalMaxBytes: settings.get('journal_max_size'),
  noop: settings.get('noop'),
  tags: settings.get('tags'),
  skipTags: settings.get('skip_tags'),
  ignoreSchedules: settings.get('ignoreschedules'),
  preprocessDeferred: settings.get('preprocess_deferred'),
  dependencyRequirement: settings.get('resource_dependency_requirement'),
  rollbackOnFailure: settings.get('rollback_on_failure'),
  trackCorrections: mode === 'agent',
  obeysHolds: mode === 'agent',
  evaltrace: settings.get('evaltrace'),
  trace: settings.get('trace'),
  graphdir: settings.get('graph') ? settings.get('graphdir') : undefined,
});

export function proxySettings(settings: Settings): RunSettings['proxy'] {
  const names = ['http_proxy_host', 'http_proxy_user', 'http_proxy_password', 'no_proxy'] as const;
  const [host, user, password, exceptions = ''] = names.map(
    (name) => settings.get(name).replace(/^none$/, '') || undefined,
  );
  return { host, port: settings.get('http_proxy_port'), user, password, exceptions };
}

/** `code` changes where the functions of Deferred values are found. */
export const runSettings = (
  settings: Settings,
  mode: RunSettings['mode'] = 'user',
  code: Partial<CompilerSettings> = {},
): RunSettings => ({
  mode,
  identity: {
    host: settings.get('certname'),
    environment: settings.get('environment'),
    puppetVersion: settings.get('puppet_version'),
    noop: settings.get('noop'),
    level: logLevel(settings),
  },
  lockfile: settings.get('agent_catalog_run_lockfile'),
  vardir: settings.get('vardir'),
  clientbucketdir: settings.get('clientbucketdir'),
  showDiff: settings.get('show_diff'),
  setting: settingsForRuby(settings.with({ debug: String(logLevel(settings) === 'debug') })),
  proxy: proxySettings(settings),
  transaction: transactionSettings(settings, mode),
  lastRun: {
    lastrunfile: settings.get('lastrunfile'),
    lastrunreport: settings.get('report') ? settings.get('lastrunreport') : undefined,
    classfile: settings.get('classfile'),
    resourcefile: settings.get('resourcefile'),
  },
  detailedExitCodes: settings.get('detailed_exitcodes'),
  hooks: { prerun: settings.get('prerun_command'), postrun: settings.get('postrun_command') },
  showSummary: settings.get('summarize') ? print : undefined,
  openFunctions: async (request) => {
    const compiler = new (await import('@bunraku/compiler')).Compiler(
      { ...compilerSettings(settings), ...code },
      diskHost,
    );
    return {
      resolve: (call) => compiler.resolveDeferred(call, { ...request, node: settings.get('certname') }),
      close: () => compiler.close(),
    };
  },
});
