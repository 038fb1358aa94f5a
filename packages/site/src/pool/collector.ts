import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { MIB } from './memory.ts';

/** What survives one collection in mid-job is still garbage when the job ends. */
const NO_PRETENURING = '--no-allocation-site-pretenuring';
const FLAGS = [
  // Left alone, V8 lets a heap with a high limit reach four times what is live before it collects.
  '--heap-growing-percent=60',
  NO_PRETENURING,
  '--expose-gc',
];
/** Both must be passed, since the last time, for the whole heap to be collected. */
const GROWTH = { factor: 1.15, bytes: 4 * MIB };
/** Jobs that outgrow the young generation pass both every time, and are then left to V8's own pace. */
const MAX_SHARE_OF_TIME = 0.02;

export const neverPretenure = (): void => setFlagsFromString(NO_PRETENURING);

let collect: ((options?: { type: 'minor' }) => void) | undefined;
let liveBytes: number | undefined;
let restsUntil = 0;

/**
 * Nearly all that a job allocates dies with it, so between jobs the young generation has next to nothing to copy, and
 * the next job has room. The flags hold for the whole process and make V8 refuse cached bytecode, which is why they
 * wait for the first call.
 */
export function collectBetweenJobs(): void {
  if (!collect) for (const flag of FLAGS) setFlagsFromString(flag);
  collect ??= runInNewContext('gc') as NonNullable<typeof collect>;
  collect({ type: 'minor' });
  const used = getHeapStatistics().used_heap_size;
  liveBytes = Math.min(liveBytes ?? used, used);
  if (used < Math.max(liveBytes * GROWTH.factor, liveBytes + GROWTH.bytes)) return;
  const startedAt = performance.now();
  if (startedAt < restsUntil) return;
  collect();
  restsUntil = startedAt + (performance.now() - startedAt) / MAX_SHARE_OF_TIME;
  liveBytes = getHeapStatistics().used_heap_size;
}
