import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Order, OrderOutcome } from '@bunraku/catalog';
import { messageOf, problem, type Log } from '@bunraku/values';
import { recordedOutcome } from '../orders/order-record.ts';
import { isRunInProgress, withLock } from '../run/run-lock.ts';
import { Daemon, pause, type Schedule } from './daemon.ts';
import { namesThisService, serviceCommandsBelow } from './own-unit.ts';
import { Standby, type StandbySettings } from './standby.ts';

const DEADLOCK_CHECK_SECONDS = 1;
/** How long the first run waits to hear of a rollback that was ordered while this machine was down. */
const FIRST_ORDER_SECONDS = 5;

export interface ServiceSettings extends Schedule {
  readonly pidfile: string;
  /** The program and arguments that make one run. */
  readonly command: readonly [string, ...string[]];
  readonly standby: StandbySettings;
  /** Called once the service holds its lock and hears its signals. */
  readonly onStarted: () => void;
}

/** Ends the run after its current resource. Returns early if it cannot end before the service has. */
async function windDown(run: ChildProcess, pidfile: string, log: Log): Promise<void> {
  const isRunning = (): boolean => run.exitCode === null && run.signalCode === null;
  if (!isRunning()) return;
  if (serviceCommandsBelow(run.pid!).some((words) => namesThisService(words, pidfile))) {
    return log({ level: 'notice', message: 'The run is restarting or stopping the agent, and goes on without it' });
  }
  run.kill('SIGTERM');
  const ended = new AbortController();
  run.once('exit', () => ended.abort());
  for (;;) {
    await pause(DEADLOCK_CHECK_SECONDS, ended.signal);
    if (!isRunning()) return;
    if (serviceCommandsBelow(run.pid!).length === 0) continue;
    return log({ level: 'notice', message: 'The run is waiting for the init system, and ends by itself' });
  }
}

/**
 * Each run is a process of its own. The service stays small between runs and outlives a crash, and a run has the
 * settings, the plugins and the bunraku that are installed when it starts.
 */
async function runAtIntervals(settings: ServiceSettings, log: Log): Promise<void> {
  const [program, ...words] = settings.command;
  let running: ChildProcess | undefined;
  let isStopping = false;
  let lastTurn = Promise.resolve();
  async function runWith(flags: readonly string[]): Promise<void> {
    if (isStopping) return;
    try {
      running = spawn(program, [...words, ...flags], { stdio: ['ignore', 'inherit', 'inherit'] });
      await once(running, 'exit');
      if (running.signalCode) log({ level: 'warning', message: `The run was ended by ${running.signalCode}` });
    } catch (error) {
      log({ level: 'err', message: `Could not start a run: ${messageOf(error)}` });
    }
  }
  const inTurn = (...flags: string[]): Promise<void> => (lastTurn = lastTurn.then(() => runWith(flags)));
  async function carryOut(order: Order): Promise<OrderOutcome> {
    await inTurn('--order', JSON.stringify(order), ...(order.kind === 'noop' ? ['--noop'] : []));
    const outcome = recordedOutcome(settings.standby.state.statedir, order);
    return outcome ?? { kind: 'error', reason: "it ended without an outcome; see the agent's log" };
  }
  const standby = new Standby(settings.standby, carryOut, log);
  const daemon = new Daemon(settings, async () => {
    await Promise.race([standby.firstAsked, pause(FIRST_ORDER_SECONDS)]);
    await inTurn();
    standby.retry();
  });
  for (const signal of ['SIGUSR1', 'SIGHUP']) process.on(signal, () => daemon.runNow());
  const stopped = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  log({ level: 'notice', message: `Starting the agent; it runs every ${settings.intervalSeconds} seconds` });
  settings.onStarted();
  await Promise.race([standby.serve(), daemon.serve(), stopped]);
  isStopping = true;
  standby.stop();
  daemon.stop();
  if (running?.pid !== undefined) await windDown(running, settings.pidfile, log);
}

/** Returns after SIGTERM or SIGINT, once any run in progress has ended or been left to itself. */
export async function serve(settings: ServiceSettings, log: Log): Promise<void> {
  try {
    await withLock(settings.pidfile, () => runAtIntervals(settings, log));
  } catch (error) {
    if (!isRunInProgress(error)) throw error;
    throw problem('agent-running', `An agent is already running; its process ID is in ${settings.pidfile}`, {
      hint: 'For one run beside it, use --test or --onetime.',
    });
  }
}
