export { recordedRuns, type RecordedRun } from '../journal/recorded-run.ts';
export { exitStatusOfRollback, rollBack } from './roll-back.ts';
