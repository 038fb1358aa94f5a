import fs from 'node:fs';
import path from 'node:path';
import type { Leftover, RollbackResult } from '@bunraku/catalog';
import { messageOf, problem } from '@bunraku/values';
import { LogFile, RESERVE_FILE } from '../journal/format.ts';
import { readRun, recordedRuns, type RecordedRun } from '../journal/recorded-run.ts';
import { removeSpool } from '../providers/file/spool.ts';
import { placeHold } from './place-hold.ts';
import { Undoing, type UndoOptions } from './undoing.ts';

export interface RollbackOptions extends UndoOptions {
  /** A journal's number or a report's `transaction_uuid`. By default the last run that changed something. */
  readonly run?: number | string | undefined;
  /** Keeps the agent from making the same changes again. */
  readonly hold: boolean;
}

const MAX_NAMED = 5;

const count = (left: readonly Leftover[], ...outcomes: Leftover['outcome'][]): number =>
  left.filter(({ outcome }) => outcomes.includes(outcome)).length;

/** 1 asks for another try, and 2 says that the rest has no undo. What a command did is not known, so it gives 0. */
export function exitStatusOfRollback({ complete, left }: RollbackResult): number {
  if (!complete) return 1;
  return count(left, 'irreversible') > 0 ? 2 : 0;
}

function findRun({ statedir, run }: RollbackOptions): RecordedRun | undefined {
  const found = typeof run === 'number' ? readRun(statedir, run) : undefined;
  for (const recorded of typeof run === 'number' ? [] : recordedRuns(statedir)) {
    if (run === undefined || recorded.header.transaction === run) return recorded;
  }
  if (found || run === undefined) return found;
  throw problem('unknown-run', `There is no journal of run ${run}`, { hint: "See 'bunraku rollback --list'." });
}

/** Returns what to tell the user of the agent's next run. */
function tryHold(recorded: RecordedRun, { statedir, log }: RollbackOptions): string {
  try {
    if (placeHold(statedir, recorded)) {
      return "The agent is held from making these changes again, until the catalog asks something else or 'bunraku agent --enable' is run";
    }
  } catch (error) {
    log({ level: 'warning', message: `Could not hold the agent: ${messageOf(error)}` });
  }
  return "The next agent run will apply the catalog again. To prevent that, run: bunraku agent --disable 'REASON'";
}

function summarize({ restored, left }: RollbackResult, { noop, log }: RollbackOptions): void {
  const rest = `${count(left, 'ran', 'irreversible')} not undone, ${count(left, 'kept')} kept, ${count(left, 'failed')} failed`;
  log({ level: 'notice', message: `${restored} ${noop ? 'to restore' : 'restored'}, ${rest}` });
  const names = [...new Set(left.map(({ resource }) => resource))];
  if (names.length === 0) return;
  const more = names.length > MAX_NAMED ? `, and ${names.length - MAX_NAMED} more` : '';
  log({ level: 'warning', message: `Left in place: ${names.slice(0, MAX_NAMED).join(', ')}${more}` });
}

/** The caller holds the run lock. Asked for a run that is already rolled back, it gives that rollback's result. */
export async function rollBack(options: RollbackOptions): Promise<RollbackResult> {
  const { noop, hold, signal } = options;
  const notice = (message: string): void => options.log({ level: 'notice', message });
  const recorded = findRun(options);
  const named = { run: recorded?.run ?? null, transaction_uuid: recorded?.header.transaction ?? null };
  if (!recorded) {
    notice('Nothing to roll back: no run has changed anything');
    return { ...named, complete: true, restored: 0, left: [] };
  }
  const { run, header, folder, rolledBack } = recorded;
  if (rolledBack) {
    notice(`Run ${run} is already rolled back. To undo another, name it; see 'bunraku rollback --list'`);
    return { ...named, complete: true, restored: rolledBack.restored ?? 0, left: rolledBack.left ?? [] };
  }
  notice(`${noop ? 'Previewing the rollback of' : 'Rolling back'} run ${run}, of ${header.started}`);
  if (!noop) {
    fs.rmSync(path.join(folder, RESERVE_FILE), { force: true });
    await removeSpool(options.host.vardir);
  }
  // First, so that a rollback that is cut short is not undone either.
  const outlook = hold && !noop ? tryHold(recorded, options) : undefined;
  const journal = noop ? undefined : new LogFile(folder, recorded.logLength);
  try {
    const { restored, left } = await new Undoing(recorded, options, journal).run();
    const complete = count(left, 'kept', 'failed') === 0 && !signal?.aborted;
    if (complete) journal?.note({ entry: 'rolled-back', restored, left }, { sync: true });
    const result = { ...named, complete, restored, left };
    summarize(result, options);
    if (outlook) notice(outlook);
    return result;
  } finally {
    journal?.close();
  }
}
