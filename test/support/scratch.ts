import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

export type Files = Record<string, string | Buffer>;

export function writeFiles(root: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), content, { mode: content.slice(0, 2).toString() === '#!' ? 0o755 : 0o644 });
  }
}

/** A folder holding `files`, removed when the current test ends. A file that starts with `#!` is executable. */
export function scratch(files: Files = {}) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'bunraku-test-'));
  fs.chmodSync(root, 0o755);
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  writeFiles(root, files);
  return root;
}

/** Points a link elsewhere in one step, as a deployment does. */
export function swap(link: string, target: string) {
  fs.mkdirSync(path.dirname(link), { recursive: true });
  fs.symlinkSync(target, `${link}.new`);
  fs.renameSync(`${link}.new`, link);
}
