import { fork, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { withRunLock } from '@bunraku/agent';
import { Daemon } from '@bunraku/agent/client';
import { DiagnosticError, messageOf, problem, type Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';

/** This command line again. The flags that are added win, since they come last. */
const wordsWith = (...flags: string[]): string[] => [
  ...process.argv.slice(2).filter((word) => word !== '--'),
  ...flags,
];

/** Tells a parent in `goToBackground` that it may exit. */
export function reportStarted(): void {
  process.send?.('started', () => process.disconnect());
}

/** Gives 0 once the agent has started there, and otherwise the status with which it failed. */
export async function goToBackground(settings: Settings): Promise<number> {
  const logFlags = settings.get('logdest') === 'console' ? ['--logdest', 'agent.log'] : [];
  const child = fork(process.argv[1]!, wordsWith('--no-daemonize', ...logFlags), {
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  child.stderr!.pipe(process.stderr);
  return Promise.race([once(child, 'message').then(() => 0), once(child, 'close').then(() => child.exitCode ?? 1)]);
}

/**
 * Each run is a process of its own. The service stays small between runs and outlives a crash, and a run has the
 * settings, the plugins and the bunraku that are installed when it starts.
 */
async function runAtIntervals(settings: Settings, log: Log): Promise<void> {
  const words = wordsWith('--onetime', '--no-splay', '--waitforcert', settings.text('waitforcert'));
  let running: ChildProcess | undefined;
  const daemon = new Daemon(
    {
      intervalSeconds: settings.get('runinterval'),
      splaySeconds: settings.get('splay') ? settings.get('splaylimit') : 0,
    },
    async () => {
      try {
        running = spawn(process.execPath, [process.argv[1]!, ...words], { stdio: ['ignore', 'inherit', 'inherit'] });
        await once(running, 'exit');
        if (running.signalCode) log({ level: 'warning', message: `The run was ended by ${running.signalCode}` });
      } catch (error) {
        log({ level: 'err', message: `Could not start a run: ${messageOf(error)}` });
      }
    },
  );
  for (const signal of ['SIGUSR1', 'SIGHUP']) process.on(signal, () => daemon.runNow());
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.on(signal, () => {
      daemon.stop();
      running?.kill('SIGTERM');
    });
  }
  log({ level: 'notice', message: `Starting the agent; it runs every ${settings.get('runinterval')} seconds` });
  reportStarted();
  await daemon.serve();
}

/** Returns after SIGTERM or SIGINT, once any run in progress has ended. */
export async function serve(settings: Settings, log: Log): Promise<void> {
  const pidfile = settings.get('pidfile');
  try {
    await withRunLock(pidfile, () => runAtIntervals(settings, log));
  } catch (error) {
    if (!(error instanceof DiagnosticError && error.diagnostic.code === 'run-in-progress')) throw error;
    throw problem('agent-running', `An agent is already running; its process ID is in ${pidfile}`, {
      hint: 'For one run beside it, use --test or --onetime.',
    });
  }
}
