import { messageOf } from '../../packages/values/src/index.ts';
import { printMachine, progress } from '../support/markdown.ts';
import { chosen, type Options } from '../support/options.ts';
import { requireProgram, requirePuppet } from '../support/processes.ts';
import { Site } from '../support/site.ts';
import { agent } from './agent.ts';
import { compile, facts, files, notify, packages } from './commands.ts';
import { diff } from './diff.ts';
import { printRows, type Row } from './row.ts';
import { serving } from './serving.ts';
import { printSizing, type RunCost } from './sizing.ts';
import { traffic } from './traffic.ts';

export async function table(options: Options): Promise<boolean> {
  let copied: Site | undefined;
  const site = (): Site => (copied ??= new Site(options));
  let runs: readonly RunCost[] = [];
  const groups = chosen<() => Row[] | Promise<Row[]>>(
    {
      async server() {
        const served = await serving(site(), options);
        runs = served.runs;
        return served.rows;
      },
      agent: () => agent(options),
      compile: () => compile(options, site()),
      diff: () => diff(options, site()),
      files: () => files(options),
      notify: () => notify(options),
      packages: () => packages(options),
      facts: () => facts(options),
      traffic: () => traffic(options, site()),
    },
    options,
  );
  const names = groups.map(([name]) => name);
  if (names.includes('server') || names.includes('compile')) site();
  if (!options.oursOnly) requirePuppet();
  if (!options.oursOnly && (names.includes('server') || names.includes('agent'))) {
    requireProgram(
      'puppetserver',
      'run `scripts/reference/puppetserver start DIR` once, which installs it, then stop it',
    );
  }

  printMachine();
  const rows: Row[] = [];
  const failed: string[] = [];
  for (const [name, measure] of groups) {
    progress(`measuring: ${name}`);
    try {
      rows.push(...(await measure()));
    } catch (error) {
      // The other rows took minutes, and are still worth having.
      progress(messageOf(error));
      failed.push(name);
    }
  }
  const met = printRows(rows);
  if (runs.length > 0) printSizing(runs);
  if (failed.length > 0) throw new Error(`Could not measure: ${failed.join(', ')}`);
  return met;
}
