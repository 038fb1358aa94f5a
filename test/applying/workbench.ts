import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { readSource, toJson } from '../../packages/values/src/index.ts';
import { parseYaml } from '../../packages/values/src/yaml/index.ts';
import { bunraku, CLI, stateFlags } from '../support/cli.ts';
import { scratch, writeFiles, type Files } from '../support/scratch.ts';
import { treeOf } from '../support/tree.ts';

const plainOf = (file: string) => JSON.parse(toJson(parseYaml(readSource(file))!));

/** A folder `out` that holds `files`, and commands that work on it. In manifests and logs, `@` stands for its path. */
export function workbench(files: Files = {}) {
  const root = scratch();
  const out = path.join(root, 'out');
  const at = (name: string) => path.join(out, name);
  fs.mkdirSync(out);
  writeFiles(out, files);

  function manifestFile(manifest: string) {
    fs.writeFileSync(path.join(root, 'site.pp'), manifest.replaceAll('@/', `${out}/`));
    return path.join(root, 'site.pp');
  }

  async function command(expectedStatus: number, ...args: string[]) {
    const { status, stdout, stderr } = await bunraku([...args, ...stateFlags(root)]);
    const log = (stdout + stderr).replaceAll(out, '@');
    expect(status, log).toBe(expectedStatus);
    return log;
  }

  return {
    root,
    at,
    command,
    manifestFile,
    tree: () => treeOf(out),
    read: (name: string) => fs.readFileSync(at(name), 'utf8'),
    has: (name: string) => fs.lstatSync(at(name), { throwIfNoEntry: false }) !== undefined,
    write: (more: Files) => writeFiles(out, more),
    /** Checks the detailed exit status and returns the log, errors last. */
    apply: (manifest: string, expectedStatus: number, ...flags: string[]) =>
      command(expectedStatus, 'apply', manifestFile(manifest), '--detailed-exitcodes', ...flags),
    rollBack: (expectedStatus: number, ...args: string[]) => command(expectedStatus, 'rollback', ...args),
    report: () => plainOf(path.join(root, 'var/state/last_run_report.yaml')),
    summary: () => plainOf(path.join(root, 'var/public/last_run_summary.yaml')),
    /** Starts a command that the test watches or ends itself. */
    start(...args: string[]) {
      const child = spawn(CLI[0], [CLI[1], ...args, ...stateFlags(root)], { stdio: ['ignore', 'pipe', 'ignore'] });
      onTestFinished(() => void child.kill('SIGKILL'));
      return { child, ended: once(child, 'close') };
    },
  };
}
