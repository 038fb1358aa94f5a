/** What an r10k.yaml has happen before and after any change to the environments of its sources. */
import { spawnSync } from 'node:child_process';
import type { R10kConfig } from '@bunraku/fleet/r10k';
import { problem } from '@bunraku/values';

export function checkWriteLock(r10k: R10kConfig | undefined): void {
  if (r10k?.writeLock !== undefined) throw problem('write-lock', `r10k.yaml has a write_lock: ${r10k.writeLock}`);
}

export function runPostrun(r10k: R10kConfig | undefined, environments: readonly string[]): void {
  const [program, ...args] = (r10k?.postrun ?? []).map((word) =>
    word.replaceAll('$modifiedenvs', environments.join(' ')),
  );
  if (program === undefined) return;
  const { status, signal, error } = spawnSync(program, args, { stdio: ['ignore', 2, 2] });
  if (status !== 0)
    throw problem('postrun-failed', `postrun failed: ${error?.message ?? `it ended with ${status ?? signal}`}`);
}
