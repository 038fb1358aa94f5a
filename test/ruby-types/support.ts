import os from 'node:os';
import path from 'node:path';
import { ISOLATE } from '../support/cli.ts';
import { isolatedMachine } from '../support/machine.ts';
import type { Files } from '../support/scratch.ts';

export const LIB = 'modules/shelf/lib/puppet';

const DEBIAN_MODULES = `${process.env.XDG_CACHE_HOME ?? `${os.homedir()}/.cache`}/bunraku-conformance/modules`;

/** `modules` are some of those that Debian packages. */
export async function machineWithoutPuppet(files: Files = {}, modules: string[] = []) {
  const machine = isolatedMachine(files);
  const links = modules.map((name) => `ln -s ${DEBIAN_MODULES}/${name} modules;`).join(' ');
  await machine.sh(`${path.dirname(ISOLATE)}/hide-puppet; mkdir -p modules; ${links} chmod -f +x bin/* || true`);
  return {
    ...machine,
    async rollback(status: number, ...flags: string[]) {
      const result = await machine.bunraku('rollback', ...flags);
      if (result.status !== status) throw new Error(`rollback ended with ${result.status}:\n${result.output}`);
      return result.output;
    },
  };
}
