import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), 'close');
  return port;
}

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
  const port = await freePort();

  async function launch() {
    const args = ['-D', root, '-h', '127.0.0.1', '-p', String(port), '-k', ''];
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
    /** The URL of a new, empty database. */
    createDatabase() {
      const name = `store${++databases}`;
      execFileSync(tool('createdb'), ['-h', '127.0.0.1', '-p', String(port), '-U', 'bunraku', name], options);
      return `postgres://bunraku@127.0.0.1:${port}/${name}`;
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
