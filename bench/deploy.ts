import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { startForge } from '../test/support/code-hosts.ts';
import { thirtyModules } from '../test/support/thirty-modules.ts';
import { printMachine, progress } from './support/markdown.ts';
import { BUNRAKU, median, requireProgram } from './support/processes.ts';
import { printRows } from './table/row.ts';

const ROUNDS = 9;
/** Gives each module about 100 files. */
const MODULE_SIZE = 25;
const STEPS = [
  'Cold: no cache',
  'Warm: nothing has changed',
  'Warm: a new commit',
  'Warm: a new commit, and an old version to prune',
  'Warm: a new branch',
] as const;

/** The Forge is in this process, so it must not be blocked. */
async function elapsedMs([program, ...args]: readonly string[]): Promise<number> {
  // So that neither side waits for the disk to take what the other has written.
  execFileSync('sync', ['-f', '.']);
  const startedAt = performance.now();
  await promisify(execFile)(program!, args);
  return performance.now() - startedAt;
}

/** Each tool's command, with a cache and environments of its own below `folder`. Both read the same configuration. */
function toolsIn(folder: string, remote: string, forge: string): { command: string[]; environments: string }[] {
  return ['bunraku', 'g10k'].map((tool) => {
    const [home, config] = [path.resolve(folder, tool), path.resolve(folder, `${tool}.yaml`)];
    const environments = `${home}/code/environments`;
    const sources = { main: { remote, basedir: environments } };
    fs.mkdirSync(home, { recursive: true });
    fs.writeFileSync(
      config,
      JSON.stringify({ cachedir: `${home}/cache`, forge: { baseurl: forge }, forge_base_url: forge, sources }),
    );
    const state = ['--confdir', home, '--vardir', `${home}/var`];
    const ours = [...BUNRAKU, 'deploy', ...state, '--r10k_config', config, '--deploy_keep', '2'];
    return { command: tool === 'g10k' ? ['g10k', '-config', config] : ours, environments };
  });
}

export async function deploy(): Promise<boolean> {
  requireProgram('g10k', 'apt-get install g10k');
  printMachine();
  const forge = await startForge();
  const control = thirtyModules(path.resolve('hosts'), forge, MODULE_SIZE);
  const times = STEPS.map((): number[][] => [[], []]);
  for (let round = 0; round < ROUNDS; round++) {
    progress(`round ${round + 1} of ${ROUNDS}`);
    const tools = toolsIn(`round-${round}`, `file://${control.url}`, forge.url);
    for (const step of STEPS.keys()) {
      if (step === 2 || step === 3) control.commit({ 'manifests/site.pp': `notify { '${round}.${step}': }\n` });
      if (step === 4) control.git('branch', 'topic');
      for (const side of round % 2 === 0 ? [0, 1] : [1, 0])
        times[step]![side]!.push(await elapsedMs(tools[side]!.command));
    }
    control.git('branch', '-D', 'topic');
    for (const { environments } of tools) {
      const files = fs.readdirSync(`${environments}/topic`, { recursive: true, encoding: 'utf8' });
      const count = files.filter((file) => file.endsWith('/init.pp')).length;
      if (count !== 31) throw new Error(`${environments}/topic has ${count} modules, and not 30 and a local one`);
    }
    fs.rmSync(`round-${round}`, { recursive: true });
  }
  forge.close();
  return printRows(
    STEPS.map((work, step) => {
      const [ours, theirs] = times[step]!.map(median);
      return { work, unit: 'ms', ours: ours!, theirs, bar: 1 };
    }),
  );
}
