export { localModules } from './run/local-modules.ts';
export { withRunLock } from './run/run-lock.ts';
export { applyOnThisMachine, asOnlyRun, finishRun, hostOf, startReport, type Surroundings } from './run/run.ts';
export type { DeferredFunctions, RunSettings } from './run/settings.ts';
export { secondsSince, type Reporter } from './transaction/reporter.ts';
