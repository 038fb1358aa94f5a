// Builds a .deb and an .rpm that carry their own Node: npm run -s package -- DIR [--node PATH]
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '../../packages/values/src/index.ts';
import { buildDeb, buildRpm, requireTools } from './formats.ts';
import { stage } from './stage.ts';

const USAGE = 'Usage: npm run -s package -- DIR [--node PATH]';

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ options: { node: { type: 'string' } }, allowPositionals: true });
  if (positionals.length !== 1) throw new Error(USAGE);
  // npm runs a script in the project's folder, wherever it was called.
  const given = (name: string): string => path.resolve(process.env.INIT_CWD ?? '.', name);
  const destination = given(positionals[0]!);
  requireTools();
  process.umask(0o022);
  fs.mkdirSync(destination, { recursive: true });
  const work = fs.mkdtempSync(path.join(os.tmpdir(), 'bunraku-package-'));
  try {
    const staged = await stage(path.join(work, 'root'), values.node ? given(values.node) : process.execPath);
    console.error(`Packing bunraku ${staged.version} with Node ${staged.node.version}…`);
    console.log(buildDeb(staged, destination));
    console.log(buildRpm(staged, work, destination));
  } finally {
    fs.rmSync(work, { recursive: true, force: true });
  }
}

try {
  await main();
} catch (error) {
  console.error(`Error: ${messageOf(error)}`);
  process.exitCode = 1;
}
