import { pause } from '@bunraku/agent/client';
import { DiagnosticError, messageOf, problem, type Log } from '@bunraku/values';
import { asOnlyRun } from '../run/run.ts';
import type { Settings } from '../settings/settings.ts';
import { createClient } from './client-settings.ts';

const TRANSIENT = new Set(['server-unreachable', 'server-refused', 'run-in-progress']);

const isTransient = (error: unknown): boolean =>
  error instanceof DiagnosticError && TRANSIENT.has(error.diagnostic.code);

/** Under the run lock, or two agents could each make a key for the one name. */
function attempt(settings: Settings, log: Log): Promise<boolean> {
  return asOnlyRun(settings, log, async (signal) => {
    const { credentials, session } = createClient(settings, log, signal);
    try {
      await session!.chooseServer();
      return await credentials.enrol(session!.ca);
    } catch (error) {
      throw signal.aborted ? problem('stopped', 'The enrolment was stopped') : error;
    }
  });
}

/** Returns once this machine has a certificate. As in Puppet, a single run waits only if its command line says so. */
export async function enrol(settings: Settings, log: Log): Promise<void> {
  const interval = settings.isFlag('waitforcert') ? settings.get('waitforcert') : 0;
  const deadline = performance.now() + settings.get('maxwaitforcert') * 1000;
  for (;;) {
    try {
      if (await attempt(settings, log)) return;
    } catch (error) {
      if (interval === 0 || !isTransient(error)) throw error;
      log({ level: 'err', message: messageOf(error) });
    }
    if (interval === 0 || performance.now() >= deadline) {
      const certname = settings.get('certname');
      throw problem('not-enrolled', `There is no certificate for ${certname} yet`, {
        hint: `Run 'bunraku ca sign ${certname}' on the server. With --waitforcert the agent waits for that.`,
      });
    }
    log({ level: 'info', message: `Asking again in ${interval} seconds` });
    await pause(interval);
  }
}
