/** Each side's server, on loopback in the benchmark's own network. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Libsql from 'libsql';
import { BUNRAKU, measure, PROJECT, stateFlags } from './processes.ts';
import type { Site } from './site.ts';

export const PORT = 8140;
export const OUR_STORE = path.resolve('server/var/store.sqlite3');

const START_TIMEOUT_MS = 300_000;

export interface RunningServer {
  readonly pid: number;
  /** When its process was started, by `Date.now()`. */
  readonly startedAt: number;
  readonly authority: string;
  /** The CA's private key, as PEM. */
  signingKey(): string;
  stop(): Promise<void>;
}

/** Opening the store would upgrade that of an earlier build. */
function signingKeyIn(store: string): string {
  const database = new Libsql(store);
  try {
    return (database.prepare('select private_key from authority').get() as { private_key: string }).private_key;
  } finally {
    database.close();
  }
}

/** `name` is that of its folder and its log. */
export async function startBunraku(
  site: Pick<Site, 'pathFlags' | 'enc'>,
  profile?: string,
  { name = 'server', port = PORT, more = [] as string[] } = {},
): Promise<RunningServer> {
  const [node, cli] = BUNRAKU;
  const flags = [
    ...stateFlags(name),
    ...more,
    ...site.pathFlags,
    ...(site.enc ? ['--enc', site.enc] : []),
    ...`--bind 127.0.0.1 --serverport ${port} --certname localhost --autosign true`.split(' '),
  ];
  const log = fs.openSync(`${name}.log`, 'w');
  const startedAt = Date.now();
  const profiling = profile ? ['--cpu-prof', `--cpu-prof-dir=${profile}`] : [];
  const child = spawn(node, [...profiling, cli, 'server', ...flags], { stdio: ['ignore', log, log] });
  const exited = once(child, 'exit');
  fs.closeSync(log);
  while (!fs.readFileSync(`${name}.log`, 'utf8').includes('"listening"')) {
    if (child.exitCode !== null || Date.now() - startedAt > START_TIMEOUT_MS) {
      throw new Error(`bunraku's server did not start:\n${fs.readFileSync(`${name}.log`, 'utf8')}`);
    }
    await sleep(5);
  }
  return {
    pid: child.pid!,
    startedAt,
    authority: fs.readFileSync(`${name}/var/ssl/certs/ca.pem`, 'utf8'),
    signingKey: () => signingKeyIn(`${name}/var/store.sqlite3`),
    async stop() {
      child.kill();
      await exited;
    },
  };
}

export function startPuppetServer(site: Pick<Site, 'pathFlags' | 'enc'>): RunningServer {
  const script = path.join(PROJECT, 'scripts/reference/puppetserver');
  measure([
    script,
    'start',
    'peer',
    '--port',
    String(PORT),
    ...site.pathFlags,
    ...(site.enc ? ['--enc', site.enc] : []),
  ]);
  const pidFile = 'peer/run/puppetserver.pid';
  return {
    pid: Number(fs.readFileSync(pidFile, 'utf8')),
    // The script's own preparations do not count.
    startedAt: fs.statSync(pidFile).mtimeMs,
    authority: fs.readFileSync('peer/ssl/certs/ca.pem', 'utf8'),
    signingKey: () => fs.readFileSync('peer/ca/ca_key.pem', 'utf8'),
    stop: () => Promise.resolve(void measure([script, 'stop', 'peer'])),
  };
}
