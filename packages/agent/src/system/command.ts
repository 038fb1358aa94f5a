import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { messageOf, problem } from '@bunraku/values';

const MAX_OUTPUT_BYTES = 64 * 2 ** 20;
const KILL_GRACE_MS = 2000;
const SYSTEM_PATH = ['/usr/local/sbin', '/usr/local/bin', '/usr/sbin', '/usr/bin', '/sbin', '/bin'];

export interface CommandOptions {
  /** Added to this process's environment; undefined removes a variable. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /** By default the locale is C, so that output can be parsed. */
  readonly keepLocale?: boolean | undefined;
  readonly cwd?: string | undefined;
  readonly input?: string | Uint8Array | undefined;
  /** Sends standard error to `stdout`, in order. */
  readonly combine?: boolean | undefined;
  /** When it passes, the whole process group is ended and the call throws. */
  readonly timeoutSeconds?: number | undefined;
  /** Of the output. `latin1` keeps every byte. */
  readonly encoding?: 'utf8' | 'latin1' | undefined;
  readonly umask?: number | undefined;
}

export interface CommandResult {
  /** 128 plus the signal's number for a command that a signal ended. */
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

export function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** PATH with root's tools added, as Puppet has it: cron leaves them out, and dpkg refuses to work without them. */
export function searchPath(): string {
  const folders = process.env.PATH ? process.env.PATH.split(':') : SYSTEM_PATH;
  return [...folders, ...['/usr/sbin', '/sbin'].filter((folder) => !folders.includes(folder))].join(':');
}

/** A program's path; by default it is looked for on PATH and then in the system's folders. */
export function which(
  name: string,
  folders: readonly string[] = [...(process.env.PATH?.split(':') ?? []), ...SYSTEM_PATH],
): string | undefined {
  const candidates = name.startsWith('/') ? [name] : folders.filter(Boolean).map((folder) => path.join(folder, name));
  return candidates.find(isExecutable);
}

/** Output goes to a nameless file: with a pipe, a daemon that the command leaves behind would hang us or be killed. */
function openSpool(): number {
  const file = path.join(os.tmpdir(), `bunraku-${process.pid}-${Math.random().toString(36).slice(2)}`);
  const descriptor = fs.openSync(file, 'ax+', 0o600);
  fs.unlinkSync(file);
  return descriptor;
}

function readSpool(descriptor: number, encoding: BufferEncoding = 'utf8'): string {
  const { size } = fs.fstatSync(descriptor);
  const tail = Buffer.allocUnsafe(Math.min(size, MAX_OUTPUT_BYTES));
  return tail.toString(encoding, 0, fs.readSync(descriptor, tail, 0, tail.length, size - tail.length));
}

function signalGroup(leader: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-leader, signal);
  } catch {
    // Every member has already ended.
  }
}

function waitFor(argv: readonly string[], options: CommandOptions, output: readonly number[]): Promise<number> {
  const [name = '', ...args] = argv;
  const locale = options.keepLocale ? {} : { LANG: 'C', LC_ALL: 'C', LANGUAGE: undefined };
  const previousMask = options.umask === undefined ? undefined : process.umask(options.umask);
  return new Promise<number>((resolve, reject) => {
    try {
      const child = spawn(which(name) ?? name, args, {
        cwd: options.cwd,
        env: { ...process.env, PATH: searchPath(), ...locale, ...options.env },
        stdio: [options.input === undefined ? 'ignore' : 'pipe', output[0], output.at(-1)],
        // Its own process group: a time-out can end all of it, and Ctrl-C lets it finish.
        detached: true,
      });
      let timedOut = false;
      let timer: NodeJS.Timeout | undefined;
      const expire = (): void => {
        timedOut = true;
        signalGroup(child.pid!, 'SIGTERM');
        timer = setTimeout(() => signalGroup(child.pid!, 'SIGKILL'), KILL_GRACE_MS);
      };
      if (options.timeoutSeconds) timer = setTimeout(expire, Math.min(options.timeoutSeconds * 1000, 2 ** 31 - 1));
      // A command may exit without reading its input; its status says whether that is a failure.
      child.stdin?.on('error', () => {}).end(options.input);
      child.on('error', (error) => {
        clearTimeout(timer);
        reject(problem('command-not-run', `Could not run '${name}': ${messageOf(error)}`));
      });
      child.on('exit', (status, signal) => {
        clearTimeout(timer);
        if (!timedOut) return resolve(status ?? 128 + os.constants.signals[signal!]);
        signalGroup(child.pid!, 'SIGKILL');
        reject(problem('command-timeout', 'Command exceeded timeout'));
      });
    } finally {
      if (previousMask !== undefined) process.umask(previousMask);
    }
  });
}

/** Runs a program without a shell. Any exit status is a result; it throws if it cannot start or times out. */
export async function runCommand(argv: readonly string[], options: CommandOptions = {}): Promise<CommandResult> {
  const spools = options.combine ? [openSpool()] : [openSpool(), openSpool()];
  try {
    const status = await waitFor(argv, options, spools);
    const [stdout = '', stderr = ''] = spools.map((spool) => readSpool(spool, options.encoding));
    return { status, stdout, stderr };
  } finally {
    for (const spool of spools) fs.closeSync(spool);
  }
}

/** The standard output of a program that must succeed. The error quotes the arguments: pass secrets as `input`. */
export async function commandOutput(argv: readonly string[], options: CommandOptions = {}): Promise<string> {
  const { status, stdout, stderr } = await runCommand(argv, options);
  if (status === 0) return stdout;
  throw problem('command-failed', `Execution of '${argv.join(' ')}' returned ${status}: ${(stdout + stderr).trim()}`);
}

/** Runs a program that must succeed, for its effect. */
export async function runChecked(argv: readonly string[], options: CommandOptions = {}): Promise<void> {
  await commandOutput(argv, options);
}
