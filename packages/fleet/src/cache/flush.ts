import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, problem } from '@bunraku/values';

/** By folder: the latest flush, and whether it has yet to begin. */
const flushes = new Map<string, { readonly done: Promise<void>; isWaiting: boolean }>();

async function syncFileSystem(folder: string): Promise<void> {
  try {
    await promisify(execFile)('sync', ['-f', '--', folder], { env: { PATH: process.env.PATH } });
  } catch (error) {
    throw problem('not-written', `Could not write out the files in ${folder}: ${messageOf(error).trim()}`);
  }
}

/**
 * Ends once all that has been written below `folder` is on the disk. Thousands of files are too many to sync one by one,
 * and those who ask while a flush is running share the next.
 */
export function flush(folder: string): Promise<void> {
  const latest = flushes.get(folder);
  if (latest?.isWaiting) return latest.done;
  const next = {
    isWaiting: true,
    done: Promise.allSettled([latest?.done]).then(() => {
      next.isWaiting = false;
      return syncFileSystem(folder);
    }),
  };
  flushes.set(folder, next);
  return next.done;
}
