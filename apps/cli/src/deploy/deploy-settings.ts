import fs from 'node:fs';
import path from 'node:path';
import { recipeOf, type ControlSource, type DeploySettings } from '@bunraku/fleet/deploy';
import type { R10kConfig } from '@bunraku/fleet/r10k';
import type { Store } from '@bunraku/store';
import { problem, type Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { usageError } from '../shell/command.ts';
import { compilerSettings } from '../site/compiler-settings.ts';
import { actor } from '../store/actor.ts';
import { progressOf } from '../terminal/progress.ts';
import { cacheSettings } from '../site/module-cache.ts';

/** A path is stored for other processes, which run in other folders. */
const absolute = (url: string): string => (fs.existsSync(url) ? path.resolve(url) : url);

/** Where they come from, their `basedir` is where this machine's environments already are. */
function r10kSources({ sources, writeLock }: R10kConfig, settings: Settings, log: Log): readonly ControlSource[] {
  if (writeLock !== undefined) throw problem('write-lock', `r10k.yaml has a write_lock: ${writeLock}`);
  const environmentpath = settings.get('environmentpath');
  const isOnPath = ({ basedir = '' }: R10kConfig['sources'][number]): boolean =>
    environmentpath.includes(path.resolve(basedir));
  if (new Set(sources.map(({ basedir = '' }) => path.resolve(basedir))).size === 1) return sources;
  for (const { name } of sources.filter((source) => !isOnPath(source))) {
    log({ level: 'warning', message: `The source ${name} is left out, since its basedir is not on environmentpath` });
  }
  return sources.filter(isOnPath);
}

/** `given`, or else what the settings or r10k.yaml name, or else where the environments' live versions came from. */
export async function chooseSources(
  given: string | undefined,
  environments: readonly string[],
  { settings, r10k, store, log }: { settings: Settings; r10k: R10kConfig | undefined; store: Store; log: Log },
): Promise<readonly ControlSource[]> {
  const url = given ?? settings.get('deploy_source');
  if (url !== undefined) return [{ ...r10k?.sources.find((source) => source.url === url), url: absolute(url) }];
  const sources = r10k?.sources.length ? r10kSources(r10k, settings, log) : [];
  if (sources.length > 0) return sources.map((source) => ({ ...source, url: absolute(source.url) }));
  const urls = new Set<string>();
  for (const { environment, live } of await store.deploys.all()) {
    const version =
      live !== null && environments.includes(environment) && (await store.deploys.version(environment, live));
    if (version) urls.add(recipeOf(version).url);
  }
  if (urls.size > 0) return Array.from(urls, (each) => ({ url: each }));
  throw usageError('Say where the control repository is', 'Give --source, set deploy_source, or have an r10k.yaml.');
}

export const deploySettings = (
  sources: readonly ControlSource[],
  { settings, r10k, log }: { settings: Settings; r10k: R10kConfig | undefined; log: Log },
): DeploySettings => ({
  sources,
  compiler: compilerSettings(settings),
  cache: cacheSettings(settings, r10k),
  defaultRef: r10k?.defaultRef,
  excludeSpec: r10k?.excludeSpec,
  keep: settings.get('deploy_keep'),
  actor: actor(),
  progress: progressOf(log),
  log,
});
