export type { FileServices } from './providers/file/services.ts';
export type { Host } from './providers/provider.ts';
export { applyCatalog } from './transaction/apply.ts';
export { hasDeferred, type Resolver } from './transaction/deferred.ts';
export { exitStatusOf, saveRun, summarize } from './transaction/outcome.ts';
export { Reporter, secondsSince } from './transaction/reporter.ts';
export { withRunLock } from './transaction/run-lock.ts';
export type { TransactionSettings } from './transaction/settings.ts';
export { withStopSignals } from './transaction/signals.ts';
