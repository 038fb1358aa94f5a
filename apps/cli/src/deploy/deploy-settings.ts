import fs from 'node:fs';
import path from 'node:path';
import { recipeOf, type ControlSource, type DeploySettings } from '@bunraku/fleet/deploy';
import type { R10kConfig, R10kSource } from '@bunraku/fleet/r10k';
import type { Store } from '@bunraku/store';
import { problem, type Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { usageError } from '../shell/command.ts';
import { compilerSettings } from '../site/compiler-settings.ts';
import { actor } from '../store/actor.ts';
import { progressOf } from '../terminal/progress.ts';
import { checkWriteLock } from './r10k-hooks.ts';
import { cacheSettings } from '../site/module-cache.ts';

/** A path is stored for other processes, which run in other folders. */
const absolute = (url: string): string => (fs.existsSync(url) ? path.resolve(url) : url);

/** Where they come from, their `basedir` is where this machine's environments already are. */
function r10kSources(
  r10k: R10kConfig,
  url: string | undefined,
  settings: Settings,
  log: Log,
): readonly ControlSource[] {
  const sources = r10k.sources(url);
  if (r10k.hasOneBasedir) return sources;
  const environmentpath = settings.get('environmentpath');
  const isOnPath = ({ basedir = '' }: R10kSource): boolean => environmentpath.includes(path.resolve(basedir));
  for (const { name } of sources.filter((source) => !isOnPath(source))) {
    const message = `The source ${name} is left out, since its basedir is not on environmentpath`;
    if (url !== undefined && !sources.some(isOnPath)) throw problem('bad-source', message);
    log({ level: 'warning', message });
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
  const sources = r10k ? r10kSources(r10k, url, settings, log) : [];
  if (sources.length > 0) {
    checkWriteLock(r10k);
    for (const name of r10k!.unsupported) {
      const message = `r10k.yaml's git setting ${name} is not supported; git's own credentials are used`;
      log({ level: 'warning', message });
    }
    return sources.map((source) => ({ ...source, url: absolute(url ?? source.url) }));
  }
  if (url !== undefined) return [{ url: absolute(url) }];
  const urls = await liveUrls(store, environments);
  if (urls.length > 0) return urls.map((each) => ({ url: each }));
  throw usageError('Say where the control repository is', 'Give --source, set deploy_source, or have an r10k.yaml.');
}

/** `r10k`, if any of the sources is one of its own. */
export const hooksFor = (sources: readonly ControlSource[], r10k: R10kConfig | undefined): R10kConfig | undefined =>
  sources.some(({ name }) => name !== undefined) ? r10k : undefined;

/** Where the environments' live versions came from. */
export async function liveUrls(store: Store, environments: readonly string[]): Promise<string[]> {
  const urls = new Set<string>();
  for (const { environment, live } of await store.deploys.all()) {
    const version =
      live !== null && environments.includes(environment) && (await store.deploys.version(environment, live));
    if (version) urls.add(recipeOf(version).url);
  }
  return [...urls];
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
