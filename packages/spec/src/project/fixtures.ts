import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { ModuleCache, Wanted } from '@bunraku/fleet/modules';
import { DiagnosticError, logEntryOf, type Log } from '@bunraku/values';
import { readFixtures } from './fixtures-file.ts';
import { fixturesFolder, type Project } from './project.ts';

/** Says what was asked for, and so also that the folder is ours to fill. */
const RECORD = '.bunraku.json';

/** A URL may hold a password. */
const digestOf = (wanted: Wanted): string => hash('sha256', JSON.stringify(wanted));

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
    // rspec-puppet stumbles over a relative link.
    fs.symlinkSync(target, path.join(folder, name));
  }

  const record = path.join(folder, RECORD);
  const isOurs = fs.existsSync(record);
  const installed = (isOurs ? JSON.parse(fs.readFileSync(record, 'utf8')) : {}) as Record<string, string>;
  const stale = modules.filter(
    ({ name, wanted }) => refresh || !isThere(name) || (name in installed && installed[name] !== digestOf(wanted)),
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
  // Most lists have modules that only acceptance tests use, so one that cannot be had does not stop the rest.
  const locked = await Promise.all(
    stale.map((module) =>
      cache.lock([module]).catch((error: unknown) => {
        if (refresh || isThere(module.name) || !(error instanceof DiagnosticError)) throw error;
        log(logEntryOf({ ...error.diagnostic, severity: 'warning' }));
        return [];
      }),
    ),
  );
  await cache.install(locked.flat(), folder);
  for (const { name, wanted } of stale) installed[name] = digestOf(wanted);
  fs.writeFileSync(record, JSON.stringify(installed));
}
