import fs from 'node:fs';
import type { AgentCondition } from '@bunraku/catalog';
import { folderOfRun, LOG_FILE, runNumbers } from '../journal/format.ts';
import { holdsFile, readHolds } from '../journal/holds.ts';
import { recordedRuns } from '../journal/recorded-run.ts';

export interface ConditionSource {
  readonly statedir: string;
  disabledReason(): string | undefined;
}

export function conditionOf(state: ConditionSource): AgentCondition {
  const [last] = recordedRuns(state.statedir);
  const isUndone = last?.state === 'rolled back' || last?.state === 'partly rolled back';
  return {
    disabled: state.disabledReason() ?? null,
    held: readHolds(state.statedir).flatMap(({ wishes }) => wishes).length,
    rolledBack: isUndone
      ? { run: last.run, transaction_uuid: last.header.transaction ?? null, complete: last.state === 'rolled back' }
      : null,
  };
}

/** Changes whenever the condition may have, and costs no reading of a journal. */
export function conditionStamp(state: ConditionSource): string {
  const last = runNumbers(state.statedir).at(-1) ?? 0;
  const files = [holdsFile(state.statedir), `${folderOfRun(state.statedir, last)}/${LOG_FILE}`];
  const times = files.map((file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs);
  return JSON.stringify([state.disabledReason(), last, ...times]);
}
