import { subscribe } from 'node:diagnostics_channel';
import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { settle, unsettle, type Child, type Settled, type WorkerData, type WorkerMessage } from './messages.ts';

/** The worker's side of a pool. `ask` blocks until the main thread has answered. */
export function serveJobs<Settings, Job, Result, Question, Answer>(
  start: (settings: Settings, ask: (question: Question) => Answer) => (job: Job) => Result,
): void {
  const { settings, answers, answered } = workerData as WorkerData<Settings>;
  const send = (message: WorkerMessage<Result, Question>): void => parentPort!.postMessage(message);

  // A worker that is ended cannot clean up, so the main thread is told of every process that it would leave behind.
  subscribe('bunraku:ruby:start', (child) => send({ kind: 'child-started', child: child as Child }));
  subscribe('bunraku:ruby:stop', (child) => send({ kind: 'child-stopped', child: child as Child }));

  const perform = start(settings, (question) => {
    Atomics.store(answered, 0, 0);
    send({ kind: 'question', question });
    while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
    return unsettle(receiveMessageOnPort(answers)!.message as Settled<Answer>);
  });

  parentPort!.on('message', (job: Job) => send({ kind: 'done', outcome: settle(() => perform(job)) }));
  send({ kind: 'ready' });
}
