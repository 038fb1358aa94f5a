import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { DiagnosticError, errorDiagnostic, messageOf, problem } from '@bunraku/values';
import { Capture, MAX_OUTPUT_BYTES } from './capture.ts';

const KILL_GRACE_MS = 2000;
const SYSTEM_PATH = ['/usr/local/sbin', '/usr/local/bin', '/usr/sbin', '/usr/bin', '/sbin', '/bin'];

export interface CommandOptions {
  /** Added to this process's environment; undefined removes a variable. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /** By default the locale is C, so that output can be parsed. */
  readonly keepLocale?: boolean | undefined;
  readonly cwd?: string | undefined;
  readonly input?: string | Uint8Array | undefined;
  /** Sends standard error to `stdout`, in order. Such output is for people, so of a huge one the end is kept. */
  readonly combine?: boolean | undefined;
  /** When it passes, the whole process group is ended and the call throws. */
  readonly timeoutSeconds?: number | undefined;
  /** Of the output. `latin1` keeps every byte. */
  readonly encoding?: 'utf8' | 'latin1' | undefined;
  readonly umask?: number | undefined;
}

/** A command that a signal has ended has no status, and what it printed is incomplete. */
export class KilledCommand extends DiagnosticError {
  constructor(
    readonly signal: NodeJS.Signals,
    name: string,
    readonly output: string,
  ) {
    super(errorDiagnostic('command-killed', `'${name}' was ended by ${signal}`));
  }
}

export interface CommandResult {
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

function signalGroup(leader: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-leader, signal);
  } catch {
    // Every member has already ended.
  }
}

type Ending = number | NodeJS.Signals;

function waitFor(argv: readonly string[], options: CommandOptions, output: readonly number[]): Promise<Ending> {
  const [name = '', ...args] = argv;
  const locale = options.keepLocale ? {} : { LANG: 'C', LC_ALL: 'C', LANGUAGE: undefined };
  const previousMask = options.umask === undefined ? undefined : process.umask(options.umask);
  return new Promise<Ending>((resolve, reject) => {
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
        if (!timedOut) return resolve(status ?? signal!);
        signalGroup(child.pid!, 'SIGKILL');
        reject(problem('command-timeout', 'Command exceeded timeout'));
      });
    } finally {
      if (previousMask !== undefined) process.umask(previousMask);
    }
  });
}

/** Runs a program without a shell. Any exit status is a result; it throws if there is none, or if output was lost. */
export async function runCommand(argv: readonly string[], options: CommandOptions = {}): Promise<CommandResult> {
  const captures = [await Capture.open()];
  let status: Ending;
  try {
    if (!options.combine) captures.push(await Capture.open());
    status = await waitFor(
      argv,
      options,
      captures.map(({ writer }) => writer),
    );
  } finally {
    for (const capture of captures) capture.close();
  }
  const [stdout = '', stderr = ''] = captures.map((capture) => capture.text(options.encoding));
  if (typeof status === 'string') throw new KilledCommand(status, argv[0]!, stdout);
  if (captures[0]!.overflowed && !options.combine) {
    throw problem('output-too-large', `'${argv[0]}' printed more than ${MAX_OUTPUT_BYTES} bytes`);
  }
  return { status, stdout, stderr };
}

/** The standard output of a program that must succeed. The error quotes the arguments: pass secrets as `input`. */
export async function commandOutput(argv: readonly string[], options: CommandOptions = {}): Promise<string> {
  const { status, stdout, stderr } = await runCommand(argv, options);
  if (status === 0) return stdout;
  throw problem('command-failed', `Execution of '${argv.join(' ')}' returned ${status}: ${(stdout + stderr).trim()}`);
}

/** Runs a program that must succeed, for its effect. */
export async function runChecked(argv: readonly string[], options: CommandOptions = {}): Promise<void> {
  await commandOutput(argv, { ...options, combine: true });
}
