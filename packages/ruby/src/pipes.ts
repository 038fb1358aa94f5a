/** Node cannot read a child's own pipes synchronously, but it can read named ones, which are files to it. */
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { problem } from '@bunraku/values';

export interface Pipe {
  readonly reader: number;
  readonly writer: number;
}

function open(file: string): Pipe {
  // Opening one end waits for the other, unless something already holds both.
  const both = fs.openSync(file, 'r+');
  try {
    return { reader: fs.openSync(file, 'r'), writer: fs.openSync(file, 'w') };
  } finally {
    fs.closeSync(both);
  }
}

/** Two blocking pipes whose names are already gone. They take no space, so a full disk does not matter. */
export function openPipes(): [Pipe, Pipe] {
  let reason = '';
  for (const folder of ['/dev/shm', os.tmpdir()]) {
    const files = [0, 1].map(() => path.join(folder, `bunraku-${randomUUID()}`));
    const env = { PATH: `/usr/bin:/bin:${process.env.PATH}` };
    const { status, error, stderr } = spawnSync('mkfifo', ['-m', '600', ...files], { env, encoding: 'utf8' });
    try {
      if (status === 0) return [open(files[0]!), open(files[1]!)];
      reason = error?.message ?? stderr.trim();
    } finally {
      for (const file of files) if (fs.existsSync(file)) fs.unlinkSync(file);
    }
  }
  throw problem('ruby-unusable', `Cannot make the pipes to talk to Ruby: ${reason}`);
}
