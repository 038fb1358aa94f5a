/** The entry of a helper's thread. */
import { workerData } from 'node:worker_threads';
import { Lane, type LaneSetup } from './lane.ts';

await new Lane(workerData as LaneSetup).run();
