export { recordedRuns, type RecordedRun } from './recorded-run.ts';
export { rollBack } from './rollback.ts';
