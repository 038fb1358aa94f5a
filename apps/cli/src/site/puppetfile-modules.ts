/** For commands that work on a control repository: its Puppetfile's modules, from the cache. */
import fs from 'node:fs';
import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import type { Supplied, WorkingContext } from '@bunraku/fleet/working';
import type { CodeVersion } from '@bunraku/site';
import type { Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { clearProgress } from '../terminal/progress.ts';
import { workingCompilerSettings } from './compiler-settings.ts';

export async function supplyModules(
  version: CodeVersion,
  settings: Settings,
  context: Omit<WorkingContext, 'openCache'>,
): Promise<Supplied> {
  const { withPuppetfileModules } = await import('@bunraku/fleet/working');
  const { openModuleCache, r10kConfig } = await import('./module-cache.ts');
  const { defaultRef } = (await r10kConfig(settings).catch(() => undefined)) ?? {};
  const openCache: WorkingContext['openCache'] = () => openModuleCache(settings, context.log);
  return withPuppetfileModules(version, { ...context, defaultRef, openCache }).finally(clearProgress);
}

/** `workingCompilerSettings`, with the modules that the control repository lacks. */
export async function suppliedCompilerSettings(settings: Settings, log: Log): Promise<CompilerSettings> {
  const compiler = workingCompilerSettings(settings);
  const environment = settings.get('environment');
  const root = compiler.environmentRoots?.[environment];
  if (root === undefined || !fs.existsSync(path.join(root, 'Puppetfile'))) return compiler;
  const { version } = await supplyModules({ environment, root }, settings, { settings: compiler, log });
  return { ...compiler, ...version.paths, environmentRoots: { [environment]: version.root! } };
}
