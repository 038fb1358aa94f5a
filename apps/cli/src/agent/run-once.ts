import { pause } from '@bunraku/agent/client';
import type { Log } from '@bunraku/values';
import { asOnlyRun } from '../run/run.ts';
import type { Settings } from '../settings/settings.ts';
import { AgentRun } from './agent-run.ts';
import { agentState, credentialsOf } from './client-settings.ts';
import { enrol } from './enrol.ts';

function isDisabled(settings: Settings, log: Log): boolean {
  const reason = agentState(settings).disabledReason();
  if (reason === undefined) return false;
  const message = `Skipping run; administratively disabled (Reason: '${reason}'). Use 'bunraku agent --enable' to re-enable.`;
  log({ level: 'notice', message });
  return true;
}

/** A signal that is aborted with `stop`, or when `runtimeout` has passed. */
function withTimeLimit(stop: AbortSignal, settings: Settings, log: Log): AbortSignal {
  const seconds = settings.get('runtimeout');
  if (seconds === 0) return stop;
  const limited = new AbortController();
  void pause(seconds, stop).then(() => {
    if (!stop.aborted) log({ level: 'err', message: `The run has passed runtimeout (${seconds} seconds); stopping` });
    limited.abort();
  });
  return limited.signal;
}

/** Enrols if need be, and runs once. Gives the exit status. */
export async function runOnce(settings: Settings, log: Log): Promise<number> {
  if (isDisabled(settings, log)) return 1;
  if (settings.get('splay')) {
    const seconds = Math.round(Math.random() * settings.get('splaylimit'));
    log({ level: 'info', message: `Sleeping for ${seconds} seconds (splay is enabled)` });
    await pause(seconds);
  }
  const needsCertificate = !settings.get('use_cached_catalog') && !credentialsOf(settings, log).complete;
  if (needsCertificate) await enrol(settings, log);
  return asOnlyRun(settings, log, async (stop) => {
    // It may have been disabled during either wait.
    if (isDisabled(settings, log)) return 1;
    return new AgentRun(settings, log, withTimeLimit(stop, settings, log)).perform();
  });
}
