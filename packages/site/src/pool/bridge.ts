/** Lets a compile, which is synchronous, wait for an answer that another thread finds asynchronously. */
import { MessageChannel, receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import { settleError, unsettle, type Settled } from '@bunraku/values';

/** Either end may be sent to another thread, with its port in the transfer list. */
export interface BridgeEnd {
  readonly port: MessagePort;
  /** Raised when an answer is waiting on the port. */
  readonly answered: Int32Array;
}

export function createBridge(): [near: BridgeEnd, far: BridgeEnd] {
  const { port1, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  return [
    { port: port1, answered },
    { port: port2, answered },
  ];
}

/** Undefined if the time runs out. The bridge is then of no more use: a late answer would pass for the next one. */
export function askAcross({ port, answered }: BridgeEnd, question: unknown, timeoutMs = Infinity): unknown {
  Atomics.store(answered, 0, 0);
  port.postMessage(question);
  // The wake-up for the last answer can come after that answer was taken.
  while (Atomics.load(answered, 0) === 0) if (Atomics.wait(answered, 0, 0, timeoutMs) === 'timed-out') return undefined;
  return unsettle(receiveMessageOnPort(port)!.message as Settled<unknown>);
}

export function answerAcross<Question>(
  { port, answered }: BridgeEnd,
  answer: (question: Question) => Promise<unknown>,
): void {
  async function reply(question: Question): Promise<void> {
    try {
      port.postMessage({ result: await answer(question) });
    } catch (error) {
      port.postMessage(settleError(error));
    }
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  }
  port.on('message', (question: Question) => void reply(question));
}
