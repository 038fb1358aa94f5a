/** The entry of a helper's thread. */
import { parentPort, workerData } from 'node:worker_threads';
import { Lane, type LaneSetup } from './lane.ts';

const { reads } = await new Lane(workerData as LaneSetup).run();
parentPort!.postMessage(reads);
