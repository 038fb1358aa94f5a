import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/**
 * A private folder that is removed when the process ends. `onSignals` is not for a process that compiles on its main
 * thread, where a handler would keep Ctrl-C from ending a compile.
 */
export function temporaryFolder({ onSignals = true } = {}): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bunraku-preview-'));
  const remove = (): void => fs.rmSync(folder, { recursive: true, force: true });
  process.once('exit', remove);
  for (const signal of onSignals ? (['SIGINT', 'SIGTERM', 'SIGHUP'] as const) : []) {
    process.once(signal, () => {
      remove();
      process.kill(process.pid, signal);
    });
  }
  return folder;
}
