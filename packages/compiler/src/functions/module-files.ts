/** Names such as `ntp/ntp.conf`, which stand for a file in a folder of a module. */
import path from 'node:path';
import type { Environment } from '../loader/environment.ts';

/** Where the file would be. Undefined when the name is not absolute and names no module. */
export function moduleFilePath(environment: Environment, folder: string, name: string): string | undefined {
  const slash = name.indexOf('/');
  const root = slash > 0 ? environment.modules.get(name.slice(0, slash))?.root : undefined;
  return path.isAbsolute(name) ? name : root && `${root}/${folder}${name.slice(slash)}`;
}

function findIn(environment: Environment, folder: string, name: string): string | undefined {
  const file = moduleFilePath(environment, folder, name);
  return file !== undefined && environment.files.fingerprint(file) !== undefined ? file : undefined;
}

/** The path of an absolute name, or of `module/name` under `files`. Undefined when nothing is there. */
export const findFile = (environment: Environment, name: string): string | undefined =>
  findIn(environment, 'files', name);

/** The same under `templates`. */
export const findTemplate = (environment: Environment, name: string): string | undefined =>
  findIn(environment, 'templates', name);
