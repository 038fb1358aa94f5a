import os from 'node:os';
import { startCompilePool } from '@bunraku/site/compile-pool';
import { startStoreThread, stopStoreThread } from '@bunraku/store/thread';
import { problem } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { compilerSettings } from '../site/compiler-settings.ts';
import { logLevel } from '../terminal/logger.ts';

/** The server's other threads load their code while this one loads its own. */
export async function start(settings: Settings): Promise<void> {
  const workers = settings.get('workers') ?? os.availableParallelism();
  if (workers === 0) throw problem('bad-setting', 'The setting workers must be at least 1');
  const compileMemoryMiB = settings.get('compile_memory');
  const poolSettings = { compiler: compilerSettings(settings), workers, compileMemoryMiB };
  const pool = startCompilePool(poolSettings, logLevel(settings) === 'debug');
  const storeThread = startStoreThread();
  try {
    await (await import('./serve.ts')).serve(settings, { poolSettings, pool, storeThread });
  } finally {
    await Promise.all([pool.close(), stopStoreThread(storeThread)]);
  }
}
