export { collectBetweenJobs } from './collector.ts';
export { Slots } from './slots.ts';
export { WorkerPool } from './worker-pool.ts';
