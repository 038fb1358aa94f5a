import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { problem, readSource } from '@bunraku/values';

const POLICY_TIMEOUT_MS = 60_000;

/** Never, always, or the path of a list of names or of a policy executable. */
export type AutosignSetting = boolean | string;

function isListed(name: string, file: string): boolean {
  const entries = readSource(file)
    .text.split('\n')
    .map((line) => line.trim().toLowerCase());
  return entries.some(
    (entry) => entry === '*' || (entry.startsWith('*.') ? name.endsWith(entry.slice(1)) : entry === name),
  );
}

function askPolicy(name: string, request: string, executable: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const child = execFile(executable, [name], { timeout: POLICY_TIMEOUT_MS, killSignal: 'SIGKILL' }, (error) => {
      if (!error || typeof error.code === 'number') resolve(!error);
      else reject(problem('autosign-failed', `The autosign policy ${executable} did not finish: ${error.message}`));
    });
    // A policy may decide by the name alone and exit without reading.
    child.stdin?.on('error', () => {}).end(request);
  });
}

/** The file is consulted each time, so an edit needs no restart. */
export async function mayAutosign(setting: AutosignSetting, name: string, request: string): Promise<boolean> {
  if (typeof setting === 'boolean') return setting;
  const stat = fs.statSync(setting, { throwIfNoEntry: false });
  if (!stat) return false;
  return stat.mode & 0o111 ? askPolicy(name, request, setting) : isListed(name, setting);
}
