export { parseFacts } from './facts/envelope.ts';
export { legacyFactsWarning, readFactsFile, withClientFacts } from './facts/facts-file.ts';
export { readFacts, storedFacts } from './facts/sent-facts.ts';
export type { CompileJob, CompileOutcome, WorkerSettings } from './serving/compile-job.ts';
