import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** What survives one collection in mid-job is still garbage when the job ends. */
const NO_PRETENURING = '--no-allocation-site-pretenuring';
const FLAGS = [
  // Left alone, V8 lets a heap with a high limit reach four times what is live before it collects.
  '--heap-growing-percent=25',
  NO_PRETENURING,
  '--expose-gc',
];

export const neverPretenure = (): void => setFlagsFromString(NO_PRETENURING);

let collect: ((options: { type: 'minor' }) => void) | undefined;

/**
 * Nearly all that a job allocates dies with it, so between jobs the young generation has next to nothing to copy, and
 * the next job has room. The whole heap is left to V8: collected here, it would lose the shapes of a job's objects, and
 * with them its optimized code. The flags hold for the whole process and make V8 refuse cached bytecode, which is why
 * they wait for the first call.
 */
export function collectBetweenJobs(): void {
  if (!collect) for (const flag of FLAGS) setFlagsFromString(flag);
  collect ??= runInNewContext('gc') as NonNullable<typeof collect>;
  collect({ type: 'minor' });
}
