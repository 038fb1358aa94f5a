import { execFileSync, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const PORT = '15432';

/** A throw-away PostgreSQL cluster on loopback. Call `stop` when done. */
export async function startPostgres() {
  const version = Math.max(...fs.readdirSync('/usr/lib/postgresql').map(Number));
  const tool = (name: string) => `/usr/lib/postgresql/${version}/bin/${name}`;
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'bunraku-postgres-'));
  // PostgreSQL refuses to run as root.
  const id = (flag: string) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  const account = process.getuid?.() === 0 ? { uid: id('-u'), gid: id('-g') } : undefined;
  if (account) fs.chownSync(root, account.uid, account.gid);
  const options = { ...account, cwd: root, env: { ...process.env, LC_ALL: 'C' } };
  execFileSync(tool('initdb'), ['-D', root, '-U', 'bunraku', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);
  // An address of its own: a port that the system chose could go to another test while the cluster is down.
  const host = [127, randomInt(1, 255), randomInt(1, 255), randomInt(1, 255)].join('.');

  async function launch() {
    const args = ['-D', root, '-h', host, '-p', PORT, '-k', ''];
    const child = spawn(tool('postgres'), args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
    let log = '';
    await new Promise<void>((resolve, reject) => {
      child.once('exit', () => reject(new Error(`PostgreSQL did not start: ${log}`)));
      child.stderr.on('data', (chunk) => (log += chunk).includes('ready to accept connections') && resolve());
    });
    return child;
  }

  let child = await launch();
  let databases = 0;
  const halt = async () => child.kill('SIGINT') && (await once(child, 'exit'));
  return {
    pid: () => child.pid!,
    /** The URL of a new, empty database. */
    createDatabase() {
      const name = `store${++databases}`;
      execFileSync(tool('createdb'), ['-h', host, '-p', PORT, '-U', 'bunraku', name], options);
      return `postgres://bunraku@${host}:${PORT}/${name}`;
    },
    /** Cuts every connection and stays down while `during` runs. */
    async outage(during: () => Promise<unknown>) {
      await halt();
      try {
        await during();
      } finally {
        child = await launch();
      }
    },
    async stop() {
      await halt();
      fs.rmSync(root, { recursive: true, force: true });
    },
  };
}

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;
