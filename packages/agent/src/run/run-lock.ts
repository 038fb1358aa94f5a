// Each contender listens on a socket of its own and then knocks on the others'. The kernel closes a dead process's
// socket, so a lock never outlives its holder, whatever becomes of its process ID.
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { DiagnosticError, problem } from '@bunraku/values';
import { inDirectory } from '../system/pinned-path.ts';

const ATTEMPTS = 3;
const MAX_PAUSE_MS = 40;

function answers(socket: string): Promise<boolean> {
  return new Promise((resolve) => {
    const connection = net.connect(socket);
    connection.on('connect', () => {
      connection.destroy();
      resolve(true);
    });
    connection.on('error', ({ code }: NodeJS.ErrnoException) => resolve(code !== 'ECONNREFUSED' && code !== 'ENOENT'));
  });
}

async function findRival(claims: string, own: string): Promise<string | undefined> {
  for (const name of fs.readdirSync(claims)) {
    if (name === own) continue;
    if (await answers(path.join(claims, name))) return name;
    fs.rmSync(path.join(claims, name), { force: true });
  }
  return undefined;
}

async function claim(claims: string, lockfile: string): Promise<net.Server> {
  for (let attempt = 1; ; attempt++) {
    const own = `${process.pid}-${Math.random().toString(36).slice(2)}`;
    const server = net.createServer((connection) => connection.destroy()).unref();
    await new Promise<void>((resolve, reject) => server.on('error', reject).listen(path.join(claims, own), resolve));
    const rival = await findRival(claims, own);
    // A rival may have taken our socket for a dead one in the moment before it listened.
    if (rival === undefined && fs.existsSync(path.join(claims, own))) return server;
    server.close();
    if (attempt === ATTEMPTS) {
      const holder = rival ? `process ${Number.parseInt(rival)}` : 'another process';
      throw problem('run-in-progress', `A run is already in progress: ${holder} holds the lock ${lockfile}`);
    }
    // Two that start together both step back; the pause lets one of them win.
    await new Promise((resolve) => setTimeout(resolve, Math.random() * MAX_PAUSE_MS));
  }
}

export const isRunInProgress = (error: unknown): boolean =>
  error instanceof DiagnosticError && error.diagnostic.code === 'run-in-progress';

/** The process ID in the file, if that process is Puppet. */
function puppetHolding(lockfile: string): number | undefined {
  try {
    const pid = Number(fs.readFileSync(lockfile, 'utf8'));
    const [name, command] = ['comm', 'cmdline'].map((part) => fs.readFileSync(`/proc/${pid}/${part}`, 'utf8'));
    return /^(ruby|puppet)/.test(name!) && command!.includes('puppet') ? pid : undefined;
  } catch {
    return undefined;
  }
}

/** Runs `work` as the only run on this state, Puppet's included, or throws the problem `run-in-progress`. */
export async function withRunLock<T>(lockfile: string, work: () => Promise<T>): Promise<T> {
  const puppet = puppetHolding(lockfile);
  if (puppet === undefined) return withLock(lockfile, work);
  throw problem(
    'run-in-progress',
    `A run is already in progress: Puppet, as process ${puppet}, holds the lock ${lockfile}`,
  );
}

/** The same among our own processes only. */
export async function withLock<T>(lockfile: string, work: () => Promise<T>): Promise<T> {
  fs.mkdirSync(path.dirname(lockfile), { recursive: true });
  fs.mkdirSync(`${lockfile}.d`, { recursive: true, mode: 0o700 });
  // The pinned name is short, as a socket's must be.
  return inDirectory(`${lockfile}.d`, async (claims) => {
    const server = await claim(claims, lockfile);
    try {
      // Only for the tools that look for Puppet's lock file; a full disk must not stop a rollback.
      fs.writeFileSync(lockfile, String(process.pid));
    } catch {}
    try {
      return await work();
    } finally {
      fs.rmSync(lockfile, { force: true });
      server.close();
    }
  });
}
