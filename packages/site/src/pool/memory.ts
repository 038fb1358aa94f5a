import fs from 'node:fs';
import type { Session } from 'node:inspector';
import type { HeapInfo } from 'node:v8';
import type { Worker } from 'node:worker_threads';

export const MIB = 2 ** 20;

/** Of the process, or of the fork that works in its place. Zero where there is no /proc, or the process has gone. */
export function residentBytes(pid: number): number {
  try {
    const own = 1024 * Number(/^VmRSS:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/status`, 'latin1'))?.[1] ?? 0);
    const list = `/proc/${pid}/task/${pid}/children`;
    const children = fs.existsSync(list) ? (fs.readFileSync(list, 'latin1').match(/\d+/g) ?? []) : [];
    return Math.max(own, ...children.map((child) => residentBytes(Number(child))));
  } catch {
    return 0;
  }
}

/**
 * Measures the heap of a busy worker. V8's own limit cannot serve, since one large allocation past it aborts the
 * whole process. Before Node 22.16 only an inspector session, in process and with no port, can interrupt one to ask.
 */
export class HeapProbe {
  private session: Promise<Session> | undefined;
  private readonly sessionIds = new Map<string, string>();
  private readonly waiting = new Map<string, (bytes: number) => void>();

  /** A worker that ends meanwhile is not reported. */
  measure(
    worker: Worker & { getHeapStatistics?(): Promise<HeapInfo> },
    name: string,
    report: (bytes: number) => void,
  ): void {
    if (worker.getHeapStatistics) {
      worker.getHeapStatistics().then(
        (heap) => report(heap.used_heap_size),
        () => {},
      );
      return;
    }
    void (this.session ??= this.connect()).then((session) => {
      const sessionId = this.sessionIds.get(name);
      if (sessionId === undefined || this.waiting.has(sessionId)) return;
      this.waiting.set(sessionId, report);
      const message = JSON.stringify({ id: 1, method: 'Runtime.getHeapUsage' });
      session.post('NodeWorker.sendMessageToWorker', { sessionId, message }, () => {});
    });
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
      if (result) this.waiting.get(sessionId)?.(result.usedSize);
      this.waiting.delete(sessionId);
    });
    session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
    return session;
  }
}
