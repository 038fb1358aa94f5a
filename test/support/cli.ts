import { execFile, type ExecFileOptions } from 'node:child_process';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = [process.execPath, path.join(PROJECT, 'dist/cli.js')];
export const ISOLATE = path.join(PROJECT, 'scripts/reference/isolate');
/** Facter reads process 1's environment, so Puppet never runs without this prefix or ISOLATE. */
export const OWN_PROCESSES = ['unshare', '--pid', '--kill-child', '--mount-proc'];

export function run([command, ...args]: string[], options: ExecFileOptions = {}) {
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(
      command,
      args,
      { maxBuffer: 2 ** 28, ...options, encoding: 'utf8' },
      (_error, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin?.end();
  });
}

/** The flags that keep all of a command's state under `root`. */
export const stateFlags = (root: string) =>
  ['conf', 'var', 'ssl'].flatMap((name) => [`--${name}dir`, path.join(root, name)]);

const OWN_CACHE = { XDG_CACHE_HOME: path.join(PROJECT, 'node_modules/.cache') };

/** Runs the built command line. */
export const bunraku = (args: string[], options?: ExecFileOptions) =>
  run([...CLI, ...args], { env: { ...process.env, ...OWN_CACHE }, ...options });
