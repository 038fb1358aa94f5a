// The entry of the thread behind `StoreThread`.
import { workerData } from 'node:worker_threads';
import { openStoreToRead, type ReadableStore } from '@bunraku/store';
import { answerAcross } from '../pool/bridge.ts';
import { answerFrom, type Question } from './questions.ts';
import type { StoreThreadData } from './store-thread.ts';

const { database, bridge } = workerData as StoreThreadData;
let store: ReadableStore | undefined;

answerAcross(bridge, async (question: Question) => answerFrom((store ??= await openStoreToRead(database)), question));
