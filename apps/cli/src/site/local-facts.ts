import type { Hash, Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';

/** This machine's facts as a stand-in for a node's. No module path is searched for more. */
export async function localFacts(settings: Settings, log: Log): Promise<Hash> {
  const { machineFacts } = await import('../facts/machine-facts.ts');
  return machineFacts(settings, log);
}
