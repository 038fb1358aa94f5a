import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { messageOf, problem, type Log } from '@bunraku/values';
import { isRunInProgress, withRunLock } from '../run/run-lock.ts';
import { Daemon, type Schedule } from './daemon.ts';

export interface ServiceSettings extends Schedule {
  readonly pidfile: string;
  /** The program and arguments that make one run. */
  readonly command: readonly [string, ...string[]];
  /** Called once the service holds its lock and hears its signals. */
  readonly onStarted: () => void;
}

/**
 * Each run is a process of its own. The service stays small between runs and outlives a crash, and a run has the
 * settings, the plugins and the bunraku that are installed when it starts.
 */
async function runAtIntervals(settings: ServiceSettings, log: Log): Promise<void> {
  const [program, ...words] = settings.command;
  let running: ChildProcess | undefined;
  const daemon = new Daemon(settings, async () => {
    try {
      running = spawn(program, words, { stdio: ['ignore', 'inherit', 'inherit'] });
      await once(running, 'exit');
      if (running.signalCode) log({ level: 'warning', message: `The run was ended by ${running.signalCode}` });
    } catch (error) {
      log({ level: 'err', message: `Could not start a run: ${messageOf(error)}` });
    }
  });
  for (const signal of ['SIGUSR1', 'SIGHUP']) process.on(signal, () => daemon.runNow());
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.on(signal, () => {
      daemon.stop();
      running?.kill('SIGTERM');
    });
  }
  log({ level: 'notice', message: `Starting the agent; it runs every ${settings.intervalSeconds} seconds` });
  settings.onStarted();
  await daemon.serve();
}

/** Returns after SIGTERM or SIGINT, once any run in progress has ended. */
export async function serve(settings: ServiceSettings, log: Log): Promise<void> {
  try {
    await withRunLock(settings.pidfile, () => runAtIntervals(settings, log));
  } catch (error) {
    if (!isRunInProgress(error)) throw error;
    throw problem('agent-running', `An agent is already running; its process ID is in ${settings.pidfile}`, {
      hint: 'For one run beside it, use --test or --onetime.',
    });
  }
}
