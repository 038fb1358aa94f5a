import fs from 'node:fs';
import type { Session } from 'node:inspector';
import { setFlagsFromString } from 'node:v8';

export const MIB = 2 ** 20;

const HEAP_GROWTH_PERCENT = 60;

/**
 * Left alone, V8 lets a heap with a high limit reach four times what is live before it collects. This holds for the
 * whole process, and makes V8 refuse Node's own cached bytecode, so it waits until a worker has started.
 */
export function limitHeapGrowth(): void {
  setFlagsFromString(`--heap-growing-percent=${HEAP_GROWTH_PERCENT}`);
}

/** Zero where there is no /proc, or the process has gone. */
export function residentBytes(pid: number): number {
  try {
    return 1024 * Number(/^VmRSS:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/status`, 'latin1'))?.[1] ?? 0);
  } catch {
    return 0;
  }
}

/**
 * Measures the heap of a busy worker. V8's own limit cannot serve, since one large allocation past it aborts the
 * whole process; an in-process inspector session is the only thing in Node 20 that can interrupt a worker to ask.
 */
export class HeapProbe {
  private session: Promise<Session> | undefined;
  private readonly sessionIds = new Map<string, string>();
  private readonly sizes = new Map<string, number>();

  /** Asks for a new measurement and returns the last one, which is zero at first. */
  sample(workerName: string): number {
    this.session ??= this.connect();
    void this.session.then((session) => {
      const sessionId = this.sessionIds.get(workerName);
      const message = JSON.stringify({ id: 1, method: 'Runtime.getHeapUsage' });
      if (sessionId) session.post('NodeWorker.sendMessageToWorker', { sessionId, message }, () => {});
    });
    return this.sizes.get(this.sessionIds.get(workerName) ?? '') ?? 0;
  }

  /** Drops what was measured during a job that is over. */
  forget(workerName: string): void {
    this.sizes.delete(this.sessionIds.get(workerName) ?? '');
  }

  async close(): Promise<void> {
    (await this.session)?.disconnect();
  }

  private async connect(): Promise<Session> {
    const session = new (await import('node:inspector')).Session();
    session.connect();
    session.on('NodeWorker.attachedToWorker', ({ params: { sessionId, workerInfo } }) => {
      this.sessionIds.set(workerInfo.title.split(' ').at(-1)!, sessionId);
    });
    session.on('NodeWorker.receivedMessageFromWorker', ({ params: { sessionId, message } }) => {
      const { result } = JSON.parse(message) as { result?: { usedSize: number } };
      if (result) this.sizes.set(sessionId, result.usedSize);
    });
    session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
    return session;
  }
}
