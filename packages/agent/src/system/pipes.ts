// Real pipes, which Node has no call to make. What it gives a child is a socket, and with a socket `>/dev/stderr` fails.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Duplex } from 'node:stream';
import { promisify } from 'node:util';
import { problem } from '@bunraku/values';

const { O_RDONLY, O_WRONLY, O_NONBLOCK } = fs.constants;
/** Says which process has new pipes as descriptors 4 and 5, and holds them until descriptor 3 closes. */
const OFFER_PIPES =
  ': | { exec 4<&0; : | { exec 5<&0; read -r pid _ </proc/self/stat && echo "$pid" >&3 && read -r _ <&3; }; }';

/** Descriptors of one pipe. Neither reading end blocks. */
export interface Pipe {
  readonly writer: number;
  readonly reader: number;
  /** A second reading end, for after the first has been closed. */
  readonly spare: number;
}

/** The spare ends of pipes that are empty and have no writer. Making a pipe costs a process, so they are used again. */
const idle: number[] = [];
let procIsMounted: boolean | undefined;

const hasProc = (): boolean => (procIsMounted ??= fs.existsSync('/proc/self/fd'));

function endsOf(name: string): Pipe {
  const spare = fs.openSync(name, O_RDONLY | O_NONBLOCK);
  return { spare, writer: fs.openSync(name, O_WRONLY), reader: fs.openSync(name, O_RDONLY | O_NONBLOCK) };
}

async function borrowFromShell(): Promise<Pipe> {
  const shell = spawn('/bin/sh', ['-c', OFFER_PIPES], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    detached: true,
  });
  await once(shell, 'spawn');
  for await (const pid of shell.stdio[3] as Duplex) {
    const descriptors = `/proc/${String(pid).trim()}/fd`;
    // Most commands need two.
    idle.push(fs.openSync(`${descriptors}/5`, O_RDONLY | O_NONBLOCK));
    return endsOf(`${descriptors}/4`);
  }
  throw problem('command-not-run', "Could not make a pipe for a command's output");
}

/** For a chroot that lacks /proc. */
async function throughFifo(): Promise<Pipe> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bunraku-'));
  try {
    await promisify(execFile)('mkfifo', [`${folder}/pipe`]);
    return endsOf(`${folder}/pipe`);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

export async function openPipe(): Promise<Pipe> {
  const known = idle.pop();
  if (known === undefined) return hasProc() ? borrowFromShell() : throughFifo();
  try {
    return endsOf(`/proc/self/fd/${known}`);
  } finally {
    fs.closeSync(known);
  }
}

/** Takes the last end of a pipe that has been read to its end. */
export function recycle(spare: number): void {
  if (hasProc()) idle.push(spare);
  else fs.closeSync(spare);
}

/** Takes the last end of a pipe that a daemon has inherited. Without a reader, the daemon's next write would kill it. */
export function leaveDraining(spare: number): void {
  spawn('/bin/cat', [], { stdio: [spare, 'ignore', 'ignore'], cwd: '/', detached: true })
    .on('error', () => {})
    .unref();
  fs.closeSync(spare);
}
