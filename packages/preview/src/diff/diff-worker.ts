// A thread that answers each task with its outcome, and ends when it is sent null.
import { parentPort, workerData } from 'node:worker_threads';
import { NodeDiffer, type DiffPlan, type NodeTask } from './node-differ.ts';

const port = parentPort!;
const differ = new NodeDiffer(workerData as DiffPlan);

port.on('message', (task: NodeTask | null) => {
  if (task) port.postMessage(differ.diff(task));
  else void differ.close().then(() => port.close());
});
