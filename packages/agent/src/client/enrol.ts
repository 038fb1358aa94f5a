import { DiagnosticError, messageOf, problem, type Log } from '@bunraku/values';
import { asOnlyRun } from '../run/run.ts';
import { pause } from './daemon.ts';
import { createClient, type AgentSettings } from './settings.ts';

const TRANSIENT = new Set(['server-unreachable', 'server-refused', 'run-in-progress']);

const isTransient = (error: unknown): boolean =>
  error instanceof DiagnosticError && TRANSIENT.has(error.diagnostic.code);

/** Under the run lock, or two agents could each make a key for the one name. */
function attempt(settings: AgentSettings, log: Log): Promise<boolean> {
  return asOnlyRun(settings.run, log, async (signal) => {
    const { credentials, session } = createClient(settings, log, signal);
    try {
      await session!.chooseServer();
      return await credentials.enrol(session!.ca);
    } catch (error) {
      throw signal.aborted ? problem('stopped', 'The enrolment was stopped') : error;
    }
  });
}

/** Returns once this machine has a certificate. */
export async function enrol(settings: AgentSettings, log: Log): Promise<void> {
  const { intervalSeconds: interval, limitSeconds } = settings.forCertificate;
  const deadline = performance.now() + limitSeconds * 1000;
  for (;;) {
    try {
      if (await attempt(settings, log)) return;
    } catch (error) {
      if (interval === 0 || !isTransient(error)) throw error;
      log({ level: 'err', message: messageOf(error) });
    }
    if (interval === 0 || performance.now() >= deadline) {
      const { certname } = settings.credentials;
      throw problem('not-enrolled', `There is no certificate for ${certname} yet`, {
        hint: `Run 'bunraku ca sign ${certname}' on the server. With --waitforcert the agent waits for that.`,
      });
    }
    log({ level: 'info', message: `Asking again in ${interval} seconds` });
    await pause(interval);
  }
}
