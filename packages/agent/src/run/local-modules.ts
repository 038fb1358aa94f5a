import fs from 'node:fs';
import path from 'node:path';
import type { Surroundings } from './run.ts';

/** Each module's folder, by name. The first module of a name hides later ones. */
function modulesIn(modulepath: readonly string[]): Map<string, string> {
  const modules = new Map<string, string>();
  for (const folder of modulepath) {
    if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
    for (const name of fs.readdirSync(folder).sort())
      if (!modules.has(name)) modules.set(name, path.join(folder, name));
  }
  return modules;
}

/** For a run without a server: Ruby types and `puppet:` files come from the modules on this machine. */
export function localModules(modulepath: readonly string[]): Omit<Surroundings, 'facts'> {
  const modules = modulesIn(modulepath);
  const localPath = (served: string): string | undefined => {
    const [mount, name = '', ...rest] = served.split('/');
    const root = mount === 'modules' ? modules.get(name) : undefined;
    return root && path.join(root, 'files', ...rest);
  };
  return {
    libraries: [...modules.values()].map((root) => path.join(root, 'lib')).filter((folder) => fs.existsSync(folder)),
    files: { localPath },
  };
}
