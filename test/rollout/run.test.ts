import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import tls from 'node:tls';
import { expect, test } from 'vitest';
import { bunraku } from '../support/cli.ts';
import { eventually, site as codeSite, startServer } from '../support/server.ts';
import { patiently, rig } from './rig.ts';

test(
  'run gives each outcome, leaves a disabled agent alone, and survives a restart',
  { timeout: 900_000 },
  async () => {
    const site = await rig(['web1', 'db']);
    const [web, db] = site.agents;
    const run = (...args: string[]) => site.command('run', '--wait', '120', ...args);
    const page = path.join(site.out, 'web1/page');
    fs.rmSync(page);
    const trial = await run('--noop', '--query', 'nodes[certname] { certname ~ "^web" }');
    expect(trial).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^web1: would change \(1 pending.*\n1 node: /),
    });
    expect(fs.existsSync(page)).toBe(false);

    await site.servers[0].stop('SIGKILL');
    const waiting = run('web1');
    await site.restart(0);
    expect(await waiting).toMatchObject({ status: 0, stdout: expect.stringMatching(/^web1: changed \(1 changed/) });

    await bunraku(['rollback', ...web.flags]);
    // Without a server to tell, so that only its service can.
    await bunraku(['agent', '--disable', 'new disks', ...db.flags.slice(0, -4)]);
    await patiently(async () =>
      expect((await site.command('node', 'list')).stdout).toMatch(
        /^db .* disabled: new disks\nweb1 .* held, rolled back$/m,
      ),
    );
    fs.writeFileSync(path.join(site.out, 'web1/app.conf'), 'mine');
    fs.rmSync(path.join(site.out, 'start'));
    const { status, stdout } = await run('web1', 'db');
    expect(status).toBe(1);
    expect(stdout).toContain('db: disabled (new disks)');
    expect(stdout).toMatch(/^web1: failed \(1 failed.*\n {2}.*Service\[app\]/m);
    expect(fs.existsSync(page)).toBe(false);
    expect(await site.command('run', '--wait', '1', 'nobody')).toMatchObject({
      status: 1,
      stdout: 'nobody: did not answer\n1 node: 1 did not answer\n',
    });
  },
);

test('a node waits for its own orders only, on a connection that stays open until there is one', async () => {
  const server = await startServer(codeSite());
  const [node] = await server.generate('web');
  for (const method of ['GET', 'POST']) {
    expect((await server.call(method, '/bunraku/v1/orders/db', { as: node })).status).toBe(403);
  }
  const odd = JSON.stringify({
    listens: true,
    condition: { held: 'x', disabled: '\0' },
    order: { id: {}, outcome: {} },
  });
  expect((await server.call('POST', '/bunraku/v1/orders/web', { as: node, body: odd })).status).toBe(204);

  const ca = fs.readFileSync(path.join(server.root, 'ssl/certs/ca.pem'));
  const socket = tls.connect({ host: '127.0.0.1', port: server.port, servername: 'localhost', ca, ...node });
  socket.on('error', () => {}).write('GET /bunraku/v1/orders/web HTTP/1.1\r\nHost: localhost\r\n\r\n');
  expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 200/);
  // It has left the count of TLS connections, which has only the one that asks.
  await eventually(async () => {
    const { text } = await server.call('GET', '/metrics', { as: server.administrator });
    expect(text).toMatch(/^bunraku_waiting_agents 1$/m);
    expect(text).toMatch(/^bunraku_connections 1$/m);
  });
  await sleep(500);
  expect(socket.closed).toBe(false);
  await Promise.all([once(socket, 'close'), server.command('run', '--wait', '3', 'web')]);
});
