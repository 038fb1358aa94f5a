import { subscribe } from 'node:diagnostics_channel';
import { parentPort, workerData } from 'node:worker_threads';
import { settle } from '@bunraku/values';
import { askAcross } from './bridge.ts';
import { collectBetweenJobs, neverPretenure } from './collector.ts';
import type { Child, WorkerData, WorkerMessage } from './messages.ts';

/**
 * The worker's side of a pool. `ask` blocks until the main thread has answered. The buffers that `movable` finds in a
 * result are handed over and not copied.
 */
export function serveJobs<Settings, Job, Result, Question>(
  start: (settings: Settings, ask: (question: Question) => unknown) => (job: Job) => Result,
  movable: (result: Result) => ArrayBuffer[] = () => [],
): void {
  const { settings, bridge, isHasty } = workerData as WorkerData<Settings>;
  const send = (message: WorkerMessage<Result>, moved?: ArrayBuffer[]): void => parentPort!.postMessage(message, moved);

  // A worker that is ended cannot clean up, so the main thread is told of every process that it would leave behind.
  subscribe('bunraku:ruby:start', (child) => send({ kind: 'child-started', child: child as Child }));
  subscribe('bunraku:ruby:stop', (child) => send({ kind: 'child-stopped', child: child as Child }));

  const perform = start(settings, (question) => askAcross(bridge, question));
  function complete(job: Job): void {
    const outcome = settle(() => perform(job));
    send({ kind: 'done', outcome }, 'result' in outcome ? movable(outcome.result) : []);
  }

  parentPort!.on('message', (job: Job) => {
    complete(job);
    if (!isHasty) collectBetweenJobs();
  });
  if (isHasty) neverPretenure();
  send({ kind: 'ready' });
}
