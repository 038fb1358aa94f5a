/** Names such as `ntp/ntp.conf`, which stand for a file in a folder of a module. */
import path from 'node:path';
import { interned, remembering } from '@bunraku/values';
import type { Environment } from '../loader/environment.ts';

type Folder = 'files' | 'templates';

function pathOf({ modules }: Environment, folder: Folder, name: string): string {
  if (path.isAbsolute(name)) return name;
  const slash = name.indexOf('/');
  const root = slash > 0 ? modules.get(name.slice(0, slash))?.root : undefined;
  return root === undefined ? '' : interned(`${root}/${folder}${name.slice(slash)}`);
}

const knownPaths = (environment: Environment): Record<Folder, (name: string) => string> => ({
  files: remembering((name) => pathOf(environment, 'files', name)),
  templates: remembering((name) => pathOf(environment, 'templates', name)),
});

/** Where the file would be. Undefined when the name is not absolute and names no module. */
export const moduleFilePath = (environment: Environment, folder: Folder, name: string): string | undefined =>
  environment.shared(knownPaths)[folder](name) || undefined;

function findIn(environment: Environment, folder: Folder, name: string): string | undefined {
  const file = moduleFilePath(environment, folder, name);
  return file !== undefined && environment.files.fingerprint(file) !== undefined ? file : undefined;
}

/** The path of an absolute name, or of `module/name` under `files`. Undefined when nothing is there. */
export const findFile = (environment: Environment, name: string): string | undefined =>
  findIn(environment, 'files', name);

/** The same under `templates`. */
export const findTemplate = (environment: Environment, name: string): string | undefined =>
  findIn(environment, 'templates', name);
