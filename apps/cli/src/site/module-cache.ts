import fs from 'node:fs';
import path from 'node:path';
import type { CacheSettings, ModuleCache } from '@bunraku/fleet/modules';
import type { R10kConfig } from '@bunraku/fleet/r10k';
import type { Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { progressOf } from '../terminal/progress.ts';

const R10K_FOLDERS = ['.', '/etc/puppetlabs/r10k', '/etc'];

/** Undefined where there is no r10k.yaml. */
export async function r10kConfig(settings: Settings): Promise<R10kConfig | undefined> {
  const usual = [settings.get('confdir'), ...R10K_FOLDERS].map((folder) => path.resolve(folder, 'r10k.yaml'));
  const file = settings.get('r10k_config') ?? usual.find((each) => fs.existsSync(each));
  return file === undefined ? undefined : (await import('@bunraku/fleet/r10k')).readR10kConfig(file);
}

export const cacheSettings = (settings: Settings, r10k: R10kConfig | undefined): CacheSettings => ({
  ...r10k?.cache,
  folder: settings.get('module_cache'),
  logins: [r10k?.cache.logins ?? [], settings.get('deploy_source') ?? []].flat(),
  // The token in r10k.yaml is for the Forge that is named there.
  ...(settings.get('forge') !== undefined && { forge: settings.get('forge'), forgeToken: undefined }),
});

export async function openModuleCache(settings: Settings, log: Log): Promise<ModuleCache> {
  const { ModuleCache } = await import('@bunraku/fleet/modules');
  return new ModuleCache(cacheSettings(settings, await r10kConfig(settings)), { log, progress: progressOf(log) });
}
