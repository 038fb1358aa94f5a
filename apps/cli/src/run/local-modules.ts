import { localModules, type Surroundings } from '@bunraku/agent';
import type { CompilerSettings } from '@bunraku/compiler';
import { environmentLayout } from '@bunraku/compiler/layout';
import { diskHost } from '@bunraku/host/disk';
import { problem, type Log } from '@bunraku/values';
import { machineFacts } from '../facts/machine-facts.ts';
import type { Settings } from '../settings/settings.ts';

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

/** For a run without a server: facts, Ruby types and `puppet:` files all come from the environment's modules. */
export async function localSurroundings(settings: Settings, code: CompilerSettings, log: Log): Promise<Surroundings> {
  const modulepath = modulepathOf(settings.get('environment'), code);
  return { facts: await machineFacts(settings, log, modulepath), ...localModules(modulepath) };
}
