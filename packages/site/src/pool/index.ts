export { unsettle } from './messages.ts';
export { Slots } from './slots.ts';
export { WorkerPool } from './worker-pool.ts';
