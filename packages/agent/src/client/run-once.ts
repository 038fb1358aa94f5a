import type { Log } from '@bunraku/values';
import { isRunInProgress } from '../run/run-lock.ts';
import { asOnlyRun } from '../run/run.ts';
import { AgentRun } from './agent-run.ts';
import { pause } from './daemon.ts';
import { enrol } from './enrol.ts';
import { createClient, type AgentSettings } from './settings.ts';

export function isDisabled(settings: AgentSettings, log: Log): boolean {
  const reason = settings.state.disabledReason();
  if (reason === undefined) return false;
  const message = `Skipping run; administratively disabled (Reason: '${reason}'). Use 'bunraku agent --enable' to re-enable.`;
  log({ level: 'notice', message });
  return true;
}

/** A signal that is aborted with `stop`, or when `runtimeout` has passed. */
export function withTimeLimit(stop: AbortSignal, settings: AgentSettings, log: Log): AbortSignal {
  const seconds = settings.timeoutSeconds;
  if (seconds === 0) return stop;
  const limited = new AbortController();
  void pause(seconds, stop).then(() => {
    if (!stop.aborted) log({ level: 'err', message: `The run has passed runtimeout (${seconds} seconds); stopping` });
    limited.abort();
  });
  return limited.signal;
}

export async function whenUnlocked<T>(
  settings: AgentSettings,
  log: Log,
  work: (stop: AbortSignal) => Promise<T>,
): Promise<T> {
  const { intervalSeconds, limitSeconds } = settings.forLock;
  const deadline = performance.now() + limitSeconds * 1000;
  for (;;) {
    try {
      return await asOnlyRun(settings.run, log, work);
    } catch (error) {
      if (!isRunInProgress(error) || intervalSeconds === 0 || performance.now() >= deadline) throw error;
    }
    log({ level: 'info', message: `Another run is in progress; trying again in ${intervalSeconds} seconds` });
    await pause(intervalSeconds);
  }
}

/** Enrols if need be, and runs once. Gives the exit status. */
export async function runOnce(settings: AgentSettings, log: Log): Promise<number> {
  if (isDisabled(settings, log)) return 1;
  if (settings.splaySeconds > 0) {
    const seconds = Math.round(Math.random() * settings.splaySeconds);
    log({ level: 'info', message: `Sleeping for ${seconds} seconds (splay is enabled)` });
    await pause(seconds);
  }
  const needsCertificate = !settings.useCachedCatalog && !createClient(settings, log).credentials.complete;
  if (needsCertificate) await enrol(settings, log);
  return whenUnlocked(settings, log, async (stop) => {
    // It may have been disabled during any of the waits.
    if (isDisabled(settings, log)) return 1;
    return (await new AgentRun(settings, log, withTimeLimit(stop, settings, log)).perform()).status;
  });
}
