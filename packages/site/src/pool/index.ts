export { Slots } from './slots.ts';
export { WorkerPool } from './worker-pool.ts';
