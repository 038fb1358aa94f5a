import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import type { ExportQuery, ExportSource, StoredExport } from '@bunraku/catalog';
import { DiagnosticError, problem, type Diagnostic } from '@bunraku/values';
import { decodeExport, encodeQuery, type FoundRecord } from './records.ts';

export interface ExportWorkerData {
  readonly database: string;
  readonly port: MessagePort;
  /** Set to 1 when a reply is waiting on the port. */
  readonly answered: Int32Array;
}

export type ExportWorkerReply = { readonly found: readonly FoundRecord[] } | { readonly failure: Diagnostic };

const ANSWER_TIMEOUT_MS = 150_000;

/**
 * Lets a compile, which is synchronous, read a store, which is not: a thread runs each query while this one waits.
 * The thread starts with the first query, so a catalog that collects nothing costs nothing.
 */
export class BlockingExportSource implements ExportSource {
  private link: { worker: Worker; port: MessagePort; answered: Int32Array } | undefined;

  constructor(private readonly database: string) {}

  find(query: ExportQuery): readonly StoredExport[] {
    const { port, answered } = (this.link ??= this.start());
    Atomics.store(answered, 0, 0);
    port.postMessage(encodeQuery(query));
    if (Atomics.wait(answered, 0, 0, ANSWER_TIMEOUT_MS) === 'timed-out') {
      // A late reply must not be taken for the next query's.
      void this.close();
      throw problem('store-unavailable', `The store did not answer within ${ANSWER_TIMEOUT_MS / 1000} seconds`);
    }
    const reply = receiveMessageOnPort(port)!.message as ExportWorkerReply;
    if ('failure' in reply) throw new DiagnosticError(reply.failure);
    return reply.found.map(decodeExport);
  }

  async close(): Promise<void> {
    const worker = this.link?.worker;
    this.link = undefined;
    await worker?.terminate();
  }

  private start(): NonNullable<BlockingExportSource['link']> {
    const { port1, port2 } = new MessageChannel();
    const answered = new Int32Array(new SharedArrayBuffer(4));
    const workerData: ExportWorkerData = { database: this.database, port: port2, answered };
    const worker = new Worker(new URL('./export-worker.js', import.meta.url), { workerData, transferList: [port2] });
    worker.unref();
    return { worker, port: port1, answered };
  }
}
