import fs from 'node:fs';
import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import { environmentLayout } from '@bunraku/compiler/layout';
import { diskHost } from '@bunraku/host/disk';
import { problem, type Log } from '@bunraku/values';
import { machineFacts } from '../facts/machine-facts.ts';
import type { Settings } from '../settings/settings.ts';
import type { Surroundings } from './run.ts';

/** Only `production` may lack a folder, and it then has the shared modules alone. */
function modulepathOf(environment: string, code: CompilerSettings): readonly string[] {
  const layout = environmentLayout(environment, code, diskHost);
  if (layout) return layout.modulepath;
  if (environment === 'production')
    return [...(code.modulepath ?? code.basemodulepath), code.vendormoduledir ?? []].flat();
  throw problem(
    'unknown-environment',
    `Could not find environment '${environment}' in ${code.environmentpath.join(':')}`,
  );
}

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

/** For a run without a server: facts, Ruby types and `puppet:` files all come from the environment's modules. */
export async function localSurroundings(settings: Settings, code: CompilerSettings, log: Log): Promise<Surroundings> {
  const modulepath = modulepathOf(settings.get('environment'), code);
  const modules = modulesIn(modulepath);
  const localPath = (served: string): string | undefined => {
    const [mount, name = '', ...rest] = served.split('/');
    const root = mount === 'modules' ? modules.get(name) : undefined;
    return root && path.join(root, 'files', ...rest);
  };
  return {
    facts: await machineFacts(settings, log, modulepath),
    libraries: [...modules.values()].map((root) => path.join(root, 'lib')).filter((folder) => fs.existsSync(folder)),
    files: { localPath },
  };
}
