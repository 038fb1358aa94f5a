import type { Hash, Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';

/** This machine's facts as a stand-in for a node's. No module's facts are run. */
export async function localFacts(settings: Settings, log: Log): Promise<Hash> {
  const { gatherFacts } = await import('@bunraku/agent/facts');
  return gatherFacts({
    certname: settings.get('certname'),
    puppetVersion: settings.get('puppet_version'),
    cloudMetadata: settings.get('cloud_metadata'),
    log,
  });
}
