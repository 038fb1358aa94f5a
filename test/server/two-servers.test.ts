import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseLocation } from '../../packages/store/src/location.ts';
import { connect } from '../../packages/store/src/open.ts';
import { openStore } from '../../packages/store/src/store.ts';
import { enrol } from '../support/enrol.ts';
import { describeNeeding } from '../support/needs.ts';
import { startPostgres, type Postgres } from '../support/postgres.ts';
import { eventually, machine, reportOf, site, startServer, titles } from '../support/server.ts';

const MANIFEST = `
  node inner { @@notify { 'rule': message => Sensitive('secret') } }
  node default { Notify <<| |>> }`;

describeNeeding(['postgresql'], 'two servers on one PostgreSQL', () => {
  let postgres: Postgres;
  beforeAll(async () => void (postgres = await startPostgres()));
  afterAll(() => postgres.stop());

  /** They start at once on an empty database, and share no folder. */
  async function pair() {
    const database = postgres.createDatabase();
    const start = () =>
      startServer(site({ 'manifests/site.pp': MANIFEST }), ['--database', database, '--autosign', 'true']);
    const [one, other] = await Promise.all([start(), start()]);
    return { database, one, other };
  }

  test('share their CA, exports, classification and revocations', async () => {
    const { one, other } = await pair();
    const [inner, gateway] = [(await enrol(one, 'inner')).signed, (await enrol(one, 'gateway')).signed];
    await one.catalog('inner', { as: inner });
    expect(titles((await other.catalog('gateway', { as: gateway })).json, 'Notify')).toEqual(['rule']);

    const body = '{"classes":{"zebra":{},"mole":{"depth":3},"ant":{}},"parameters":{}}';
    await one.call('PUT', '/enc/v1/nodes/inner', { as: other.administrator, body });
    expect((await other.call('GET', '/enc/v1/nodes/inner', { as: inner })).text).toBe(body);

    await one.call('DELETE', '/puppet-ca/v1/certificate_status/gateway', { as: one.administrator });
    await eventually(async () => expect((await other.catalog('gateway', { as: gateway })).status).toBe(403));
  });

  test('lose no acknowledged report or certificate when one is killed', async () => {
    const { database, one, other } = await pair();
    const node = machine('web', one);
    const servers = ['--server_list', `localhost:${one.port},localhost:${other.port}`];
    expect(await node.test(...servers)).toMatchObject({ status: 0 });

    const acknowledged = { reports: [] as string[], certificates: new Map<string, string>() };
    const untilKilled = async (step: (count: number) => Promise<void>) => {
      for (let count = 0; ; count++) await step(count);
    };
    const clients = [0, 1, 2].flatMap((client) => [
      untilKilled(async (count) => {
        const version = `${client}-${count}`;
        const body = reportOf('localhost', { configuration_version: version });
        const url = '/puppet/v3/report/localhost?environment=production';
        expect((await one.call('PUT', url, { as: one.administrator, body })).status).toBe(200);
        acknowledged.reports.push(version);
      }),
      untilKilled(async (count) => {
        const name = `node-${client}-${count}`;
        acknowledged.certificates.set(name, (await enrol(one, name)).signed!.cert);
      }),
    ]);
    const endings = Promise.allSettled(clients);
    await eventually(() =>
      expect(Math.min(acknowledged.reports.length, acknowledged.certificates.size)).toBeGreaterThan(10),
    );
    await one.stop('SIGKILL');
    for (const ending of await endings)
      expect(ending).toMatchObject({ reason: { code: expect.stringMatching(/^E(CONN|PIPE)/) } });

    for (const [name, pem] of acknowledged.certificates) {
      expect((await other.call('GET', `/puppet-ca/v1/certificate/${name}`)).text).toBe(pem);
    }
    const store = await openStore(database);
    const { rows } = await store.reports.ofNode('localhost', { offset: 0, limit: 1_000_000 });
    const stored = await Promise.all(rows.map(async ({ id }) => JSON.parse((await store.reports.get(id))!.document)));
    await store.close();
    expect(stored.map((report) => report.configuration_version)).toEqual(expect.arrayContaining(acknowledged.reports));
    expect(await node.test(...servers)).toMatchObject({
      status: 0,
      output: expect.stringContaining('Skipping localhost'),
    });
  });

  test("the second takes an agent's report when the first dies during the run", async () => {
    const { one, other } = await pair();
    one.deploy({ 'manifests/site.pp': `exec { 'kill -9 ${one.child.pid}': provider => shell }` });
    const { status, output } = await machine('web', one).test(
      '--server_list',
      `localhost:${one.port},localhost:${other.port}`,
    );
    expect(status).toBe(2);
    expect(output).not.toContain('Could not send');
    expect((await other.command('node', 'list')).stdout).toMatch(/^web +changed/m);
  });

  test('stop, saying why, when a later release upgrades the store', async () => {
    const { database, one, other } = await pair();
    const { sql } = await connect(parseLocation(database));
    await sql.updateTable('schema_version').set({ version: 99 }).execute();
    await sql.destroy();
    for (const server of [one, other]) {
      expect(await server.exited).toBe(1);
      expect(server.lines.join()).toContain('The store has version 99');
    }
  });

  test('fail requests while the database is down, and recover by themselves', async () => {
    const { one } = await pair();
    const ask = () => one.catalog('localhost', { as: one.administrator });
    await postgres.outage(async () => {
      expect(await ask()).toMatchObject({ status: 503, text: expect.stringContaining('cannot use its store') });
      expect((await one.call('GET', '/puppet-ca/v1/certificate/web')).text).not.toContain('127.');
      await eventually(async () => expect((await one.call('GET', '/status/v1/simple')).status).toBe(503));
    });
    await eventually(async () => expect((await one.call('GET', '/status/v1/simple')).status).toBe(200));
    expect((await ask()).status).toBe(200);
  });
});
