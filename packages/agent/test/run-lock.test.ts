import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../../../test/support/scratch.ts';
import { withRunLock } from '../src/run/run-lock.ts';

test("a run respects the lock of a living Puppet, and no other process's number", async () => {
  const folder = scratch();
  const lockfile = `${folder}/run.lock`;
  fs.symlinkSync('/bin/sh', `${folder}/puppet`);
  const puppet = spawn(`${folder}/puppet`, ['-c', 'echo; read _']);
  onTestFinished(() => void puppet.kill());
  await once(puppet.stdout, 'data');
  const run = () => withRunLock(lockfile, async () => 'ran');

  fs.writeFileSync(lockfile, String(puppet.pid));
  await expect(run()).rejects.toThrow(`Puppet, as process ${puppet.pid}`);
  expect(fs.readFileSync(lockfile, 'utf8')).toBe(String(puppet.pid));

  puppet.stdin.end();
  await once(puppet, 'exit');
  expect(await run()).toBe('ran');
  fs.writeFileSync(lockfile, String(process.pid));
  expect(await run()).toBe('ran');
});
