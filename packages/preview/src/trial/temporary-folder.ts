import { spawn } from 'node:child_process';
import fs from 'node:fs';
import type { Socket } from 'node:net';
import os from 'node:os';
import path from 'node:path';

/** Leaves a shell waiting for its input to end, which it does when this process ends, whatever ends it. */
function removeAfterDeath(folder: string): void {
  const script = 'trap "" HUP INT TERM; read -r line; exec rm -rf -- "$0"';
  const shell = spawn('/bin/sh', ['-c', script, folder], { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  // A process that exits removes the folder itself.
  shell.on('error', () => {}).unref();
  (shell.stdin as Socket | undefined)?.unref();
}

/**
 * A private folder that is removed when the process ends. `onSignals` is not for a process that compiles on its main
 * thread, where a handler would keep Ctrl-C from ending a compile.
 */
export function temporaryFolder({ onSignals = true } = {}): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bunraku-preview-'));
  const remove = (): void => fs.rmSync(folder, { recursive: true, force: true });
  process.once('exit', remove);
  removeAfterDeath(folder);
  for (const signal of onSignals ? (['SIGINT', 'SIGTERM', 'SIGHUP'] as const) : []) {
    process.once(signal, () => {
      remove();
      process.kill(process.pid, signal);
    });
  }
  return folder;
}
