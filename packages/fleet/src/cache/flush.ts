import { runTool } from './tools.ts';

/** By folder: the latest flush, and whether it has yet to begin. */
const flushes = new Map<string, { readonly done: Promise<void>; isWaiting: boolean }>();

/**
 * Ends once all that has been written below `folder` is on the disk. Thousands of files are too many to sync one by one,
 * and those who ask while a flush is running share the next.
 */
export function flush(folder: string): Promise<void> {
  const latest = flushes.get(folder);
  if (latest?.isWaiting) return latest.done;
  const next = {
    isWaiting: true,
    done: Promise.allSettled([latest?.done]).then(async () => {
      next.isWaiting = false;
      await runTool(`write out the files in ${folder}`, ['sync', '-f', '--', folder]);
    }),
  };
  flushes.set(folder, next);
  return next.done;
}
