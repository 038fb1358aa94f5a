import { asOnlyRun, hostOf } from '@bunraku/agent';
import { tellCondition } from '@bunraku/agent/client';
import { exitStatusOfRollback, recordedRuns, rollBack, type RecordedRun } from '@bunraku/agent/rollback';
import { gatherFacts } from '@bunraku/agent/facts';
import { standbySettings } from '../agent/agent-settings.ts';
import { factOptions } from '../facts/machine-facts.ts';
import { runSettings } from '../run/run-settings.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { print, table } from '../terminal/output.ts';

function listing(runs: readonly RecordedRun[]): string {
  if (runs.length === 0) return 'No run has changed anything.';
  const rows = runs.map(({ run, header, changes, state }) =>
    [run, header.started, header.environment, changes.length, state].map(String),
  );
  return table([['RUN', 'STARTED', 'ENVIRONMENT', 'CHANGES', 'STATE'], ...rows]);
}

export default defineCommand({
  description: 'RUN is a number from --list; by default it is the last run that changed something.',
  arguments: '[RUN]',
  options: {
    list: { doc: 'Show the runs that have a journal, from the newest.' },
    force: { doc: 'Also overwrite what has been edited since the run, and keep a copy of it.' },
  },
  settings: ['noop', 'statedir'],
  section: 'agent',
  logsToStdout: true,
  examples: ['bunraku rollback --list', 'bunraku rollback --noop', 'bunraku rollback 12'],
  async run({ args: [run], options, settings, log }) {
    const statedir = settings.get('statedir');
    if (run !== undefined && !/^[1-9]\d*$/.test(run)) throw usageError(`RUN must be a run's number, not '${run}'`);
    if (options.list && run !== undefined) throw usageError('--list takes no RUN');
    if (options.list) return print(listing([...recordedRuns(statedir)]));
    const here = runSettings(settings);
    const host = hostOf(here, {
      facts: await gatherFacts({ ...factOptions(settings, log), lenient: true }),
      libraries: [],
      files: {},
    });
    const chosen = {
      run: run === undefined ? undefined : Number(run),
      noop: settings.get('noop'),
      force: options.force,
      hold: true,
    };
    const result = await asOnlyRun(here, log, (signal) => rollBack({ ...chosen, statedir, host, log, signal }));
    if (!chosen.noop) await tellCondition(() => standbySettings(settings), log);
    return exitStatusOfRollback(result);
  },
});
