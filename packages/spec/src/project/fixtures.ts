import fs from 'node:fs';
import path from 'node:path';
import type { ModuleCache } from '@bunraku/fleet/modules';
import type { Log } from '@bunraku/values';
import { readFixtures } from './fixtures-file.ts';
import { fixturesFolder, type Project } from './project.ts';

/** Says what was installed, and so also that the folder is ours to fill. */
const RECORD = '.bunraku.json';

export interface FixtureOptions {
  /** Fetches the newest of every module, in place of what is there. */
  readonly refresh: boolean;
  readonly openCache: () => Promise<ModuleCache>;
  readonly log: Log;
}

/** Fills `spec/fixtures/modules`. Modules that something else put there may have been edited, and stay as they are. */
export async function prepareFixtures(project: Project, { refresh, openCache, log }: FixtureOptions): Promise<void> {
  const { root, moduleName } = project;
  const folder = fixturesFolder(project);
  const { modules, links: listed } = readFixtures(root);
  const links = new Map([...(moduleName === undefined ? [] : [[moduleName, root] as const]), ...listed]);
  const isThere = (name: string): boolean => fs.existsSync(path.join(folder, name));
  for (const [name, target] of links) {
    if (isThere(name)) continue;
    fs.mkdirSync(folder, { recursive: true });
    // One that leads nowhere.
    fs.rmSync(path.join(folder, name), { force: true });
    fs.symlinkSync(path.relative(fs.realpathSync(folder), target), path.join(folder, name));
  }

  const record = path.join(folder, RECORD);
  const isOurs = fs.existsSync(record);
  const installed = (isOurs ? JSON.parse(fs.readFileSync(record, 'utf8')) : {}) as Record<string, string>;
  const stale = modules.filter(
    ({ name, wanted }) =>
      refresh || !isThere(name) || (name in installed && installed[name] !== JSON.stringify(wanted)),
  );
  if (stale.length === 0) return;
  if (!refresh && !isOurs && modules.some(({ name }) => isThere(name))) {
    const names = stale.map(({ name }) => name).join(', ');
    return log({
      level: 'warning',
      message: `spec/fixtures/modules was filled by something else, and lacks ${names}. --fixtures installs all anew.`,
    });
  }
  const cache = await openCache();
  await cache.install(await cache.lock(stale), folder);
  for (const { name, wanted } of stale) installed[name] = JSON.stringify(wanted);
  fs.writeFileSync(record, JSON.stringify(installed));
}
