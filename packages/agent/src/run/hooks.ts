// `prerun_command` and `postrun_command`. As in Puppet they run under noop too.
import type { Catalog, Report } from '@bunraku/catalog';
import { messageOf } from '@bunraku/values';
import { runChecked } from '../system/command.ts';
import type { Reporter } from '../transaction/reporter.ts';
import type { RunSettings } from './settings.ts';

type Hooks = RunSettings['hooks'];

async function succeeds(hooks: Hooks, name: keyof Hooks, { log }: Reporter): Promise<boolean> {
  const command = hooks[name];
  try {
    if (command !== undefined) await runChecked(['/bin/sh', '-c', command]);
    return true;
  } catch (error) {
    log({ level: 'err', message: `Could not run command from ${name}_command: ${messageOf(error)}` });
    return false;
  }
}

/** The second hook runs however the run went, and its failure is the run's. */
export async function afterPostrun(hooks: Hooks, reporter: Reporter, report: Report): Promise<Report> {
  return (await succeeds(hooks, 'postrun', reporter)) ? report : reporter.asUnfinished(report);
}

/** If the first hook fails, the catalog is not applied. */
export async function betweenHooks(
  hooks: Hooks,
  reporter: Reporter,
  catalog: Catalog,
  apply: () => Promise<Report>,
): Promise<Report> {
  const report = (await succeeds(hooks, 'prerun', reporter)) ? await apply() : reporter.finish(catalog);
  return afterPostrun(hooks, reporter, report);
}
