/** The thread behind `BlockingExportSource`. */
import { workerData } from 'node:worker_threads';
import { DiagnosticError, errorDiagnostic, messageOf } from '@bunraku/values';
import { openStore, type Store } from '../store.ts';
import type { ExportWorkerData, ExportWorkerReply } from './blocking-source.ts';
import type { TermQuery } from './records.ts';

const { database, port, answered } = workerData as ExportWorkerData;
let store: Store | undefined;

async function answer(query: TermQuery): Promise<ExportWorkerReply> {
  try {
    store ??= await openStore(database);
    return { found: await store.exports.collect(query) };
  } catch (error) {
    if (error instanceof DiagnosticError) return { failure: error.diagnostic };
    return { failure: errorDiagnostic('store-unavailable', `Cannot read exports from the store: ${messageOf(error)}`) };
  }
}

port.on('message', (query: TermQuery) => {
  void answer(query).then((reply) => {
    port.postMessage(reply);
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  });
});
