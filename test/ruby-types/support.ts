import os from 'node:os';
import path from 'node:path';
import { ISOLATE } from '../support/cli.ts';
import { isolatedMachine } from '../support/machine.ts';
import type { Files } from '../support/scratch.ts';

export const LIB = 'modules/shelf/lib/puppet';

const DEBIAN_MODULES = `${process.env.XDG_CACHE_HOME ?? `${os.homedir()}/.cache`}/bunraku-conformance/modules`;

/** Commands that put some of the modules that Debian packages on a machine's module path. */
export const linkModules = (names: string[]) =>
  `mkdir -p modules; ${names.map((name) => `ln -s ${DEBIAN_MODULES}/${name} modules;`).join(' ')}`;

export async function machineWithoutPuppet(files: Files = {}, modules: string[] = []) {
  const machine = isolatedMachine(files);
  await machine.sh(`${path.dirname(ISOLATE)}/hide-puppet; ${linkModules(modules)} chmod -f +x bin/* || true`);
  return {
    ...machine,
    async rollback(status: number, ...flags: string[]) {
      const result = await machine.bunraku('rollback', ...flags);
      if (result.status !== status) throw new Error(`rollback ended with ${result.status}:\n${result.output}`);
      return result.output;
    },
  };
}
