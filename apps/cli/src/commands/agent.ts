import { createClient, parseOrder, serve, tellCondition } from '@bunraku/agent/client';
import { problem, type Log } from '@bunraku/values';
import { agentSettings, agentState, clientSettings, standbySettings } from '../agent/agent-settings.ts';
import { goToBackground, reportStarted, serviceSettings } from '../agent/background.ts';
import type { Settings } from '../settings/settings.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { describeFailure } from '../terminal/failure.ts';
import { print } from '../terminal/output.ts';

const TEST_SETTINGS = {
  onetime: 'true',
  daemonize: 'false',
  verbose: 'true',
  detailed_exitcodes: 'true',
  show_diff: 'true',
  splay: 'false',
  usecacheonfailure: 'false',
};

function printFingerprint(settings: Settings, log: Log): void {
  const fingerprint = createClient(clientSettings(settings), log).credentials.fingerprint();
  if (fingerprint === undefined) throw problem('not-enrolled', 'This machine has no certificate and no request yet');
  print(`(SHA256) ${fingerprint}`);
}

async function runOnce(settings: Settings, order: string | undefined, log: Log): Promise<number> {
  reportStarted();
  try {
    if (order === undefined)
      return await (await import('@bunraku/agent/run-once')).runOnce(agentSettings(settings), log);
    await (await import('@bunraku/agent/obey')).obey(parseOrder(order), agentSettings(settings), log);
    return 0;
  } catch (error) {
    // To the log, since nobody reads the standard error of an agent in the background.
    log(describeFailure(error, settings.get('trace')));
    return 1;
  }
}

export default defineCommand({
  description:
    'It enrols with the server if it has no certificate. By default it goes on in the background, ' +
    'running every runinterval.',
  arguments: '[MESSAGE]',
  options: {
    test: { short: 't', doc: 'Run once in the foreground, verbosely, with detailed exit codes and no cache fallback.' },
    disable: { doc: 'Skip all runs until --enable. MESSAGE is the reason.' },
    enable: { doc: 'Allow runs again, and lift the hold that follows a rollback.' },
    fingerprint: { doc: "Print the digest of this machine's certificate, or else of its request." },
    order: { value: 'JSON', doc: "How the service hands a single run its server's order." },
  },
  settings: [
    'server',
    'serverport',
    'server_list',
    'ca_server',
    'certname',
    'environment',
    'onetime',
    'daemonize',
    'runinterval',
    'splay',
    'waitforcert',
    'noop',
    'tags',
    'detailed_exitcodes',
    'use_cached_catalog',
  ],
  section: 'agent',
  logsToStdout: true,
  examples: [
    'bunraku agent --test --server puppet.example.com',
    'bunraku agent --test --noop --environment staging',
    "bunraku agent --disable 'changing the disks'",
  ],
  presets: ({ test }) => (test ? TEST_SETTINGS : {}),
  run({ args: [message], options, settings, log }) {
    if (message !== undefined && !options.disable) throw usageError(`Unexpected argument '${message}'`);
    if ([options.disable, options.enable, options.fingerprint].filter(Boolean).length > 1) {
      throw usageError('Give only one of --disable, --enable and --fingerprint');
    }
    if (options.disable) agentState(settings).disable(message);
    if (options.enable) agentState(settings).enable();
    if (options.disable || options.enable) return tellCondition(() => standbySettings(settings), log);
    if (options.fingerprint) return printFingerprint(settings, log);
    // Refused now, while somebody is there to read why.
    if (clientSettings(settings).servers.servers.length === 0 && !settings.get('use_cached_catalog')) {
      throw usageError('No server is set, and there is no default', 'Give --server, or set server or server_list.');
    }
    if (settings.get('daemonize')) return goToBackground(settings);
    return settings.get('onetime') ? runOnce(settings, options.order, log) : serve(serviceSettings(settings), log);
  },
});
