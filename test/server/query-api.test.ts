import fs from 'node:fs';
import { expect, test } from 'vitest';
import { openStore } from '../../packages/store/src/index.ts';
import { saveFacts } from '../../packages/store/test/support/fixtures.ts';
import { fillFleet } from '../../packages/store/test/support/fleet.ts';
import { run } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { eventually, site, startServer, type CallOptions } from '../support/server.ts';

async function serve(facts: Record<string, object> = {}, files = {}) {
  const root = site(files);
  const database = `${root}/var/store.sqlite3`;
  await fillFleet(database);
  const store = await openStore(database);
  for (const [node, values] of Object.entries(facts)) await saveFacts(store, node, JSON.stringify(values));
  await store.close();
  const server = await startServer(root, ['--query_allowlist', 'reader']);
  const get = (path: string, parameters = {}, options: CallOptions = { as: server.administrator }) =>
    server.call(
      'GET',
      `${path.startsWith('/') ? '' : '/pdb/query/v4/'}${path}?${new URLSearchParams(parameters).toString()}`,
      options,
    );
  const post = (body: object) =>
    server.call('POST', '/pdb/query/v4', {
      as: server.administrator,
      body: JSON.stringify(body),
      headers: { 'Content-Type': 'application/json' },
    });
  const helpers = () =>
    fs
      .readFileSync(`/proc/${server.child.pid}/task/${server.child.pid}/children`, 'utf8')
      .split(' ')
      .filter((pid) => pid && fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('query-process'));
  return { ...server, get, post, helpers };
}

test('only administrators and query_allowlist may ask', async () => {
  const server = await serve();
  const [reader, node] = await server.generate('reader', 'web1');
  for (const path of ['nodes/web1', '/pdb/meta/v1/version', '/metrics/v2/list']) {
    const statuses = [server.administrator, reader, node, undefined].map(
      async (as) => (await server.get(path, {}, { as })).status,
    );
    expect(await Promise.all(statuses), path).toEqual([200, 200, 403, 403]);
  }
});

test('paths and parameters narrow, page and refuse', async () => {
  const { get, post } = await serve();
  const page = await get('nodes', {
    query: '["extract", "certname"]',
    order_by: '[{"field": "certname", "order": "desc"}]',
    limit: 1,
    include_total: true,
  });
  expect([page.json, page.headers['x-records']]).toEqual([[{ certname: 'web2' }], '3']);
  expect((await get('nodes/db1/resources/File/%2Fetc%2Fsecret')).json).toMatchObject([
    { certname: 'db1', title: '/etc/secret' },
  ]);
  expect((await get('environments/production/facts/rack/7')).json).toMatchObject([{ certname: 'web2' }]);
  expect((await get('nodes/gone')).json.deactivated).toMatch(/^\d{4}-.*Z$/);
  expect((await get('nodes', { query: `["=", "certname", "${'x'.repeat(50_000)}"]` })).json).toEqual([]);
  expect((await get('nodes/gone/facts')).json).toEqual([]);
  expect((await get('fact-names', { limit: 2 })).json).toEqual(['disks', 'load']);
  const { latest_report_hash: hash } = (await get('nodes/db1')).json;
  expect((await get(`reports/${hash}/logs`)).json).toMatchObject([{ message: 'failed' }]);
  expect((await get(`reports/${hash}/events`, { pretty: true })).json).toMatchObject([{ status: 'failure' }]);
  expect((await post({ query: ['from', 'environments'] })).json).toEqual([{ name: 'production' }]);
  expect((await post({ query: 'nodes {}', ast_only: true })).json).toEqual(['from', 'nodes']);

  expect(await get('nodes/nobody/facts')).toMatchObject({
    status: 404,
    json: { error: expect.stringContaining('nobody') },
  });
  for (const parameters of [{ limit: 0 }, { order_by: 'certname' }, { explain: 'analyze' }, { query: '[' }]) {
    const refusal = await get('nodes', parameters);
    expect([refusal.status, refusal.text]).toEqual([400, expect.stringContaining(Object.keys(parameters)[0])]);
  }
  expect((await post({ query: 'nodes { certnme = "a" }' })).text).toMatch(
    /^query:1:9: 'certnme'.*\^\^\^.*Did you mean/s,
  );
});

test('a long answer is streamed, whole', async () => {
  const facts = Object.fromEntries(
    Array.from({ length: 30 }, (_, index) => [`big${index}`, { text: `é${index}`.repeat(60_000) }]),
  );
  const { headers, json } = await (await serve(facts)).get('facts/text');
  expect(headers['transfer-encoding']).toBe('chunked');
  expect(Object.fromEntries(json.map(({ certname, value }) => [certname, { text: value }]))).toEqual(facts);
});

test('a runaway pattern is refused, holds up no catalog, and leaves nothing running', async () => {
  const files = {
    'manifests/site.pp': `notify { puppetdb_query('nodes[certname] { certname ~ "db" }')[0][certname]: }`,
  };
  const server = await serve({ long: { text: `${'a'.repeat(60)}!` } }, files);
  const query = 'facts { value ~ "^(a+)+$" }';
  expect(await server.post({ query })).toMatchObject({ status: 400, text: expect.stringMatching(/pattern.*too slow/) });
  expect(await server.post({ query, timeout: 0.5 })).toMatchObject({
    status: 400,
    text: expect.stringMatching(/0\.5 seconds/),
  });
  await eventually(() => expect(server.helpers()).toEqual([]));

  // Stopped, these keep every place taken for as long as the test needs.
  const stuck = Array.from({ length: 4 }, () => server.post({ query, timeout: 600 }));
  await eventually(() => expect(server.helpers()).toHaveLength(4));
  const helpers = server.helpers().map(Number);
  for (const pid of helpers) process.kill(pid, 'SIGSTOP');
  try {
    expect((await server.post({ query: 'nodes {}', timeout: 0.2 })).status).toBe(503);
    expect((await server.catalog('localhost', { as: server.administrator })).text).toContain('"title":"db1"');
  } finally {
    for (const pid of helpers) process.kill(pid, 'SIGKILL');
  }
  expect((await Promise.all(stuck)).map(({ status }) => status)).toEqual([503, 503, 503, 503]);
  expect((await server.get('environments')).status).toBe(200);
});

const CLIENT = `
import json, sys, pypuppetdb
port, ssl = sys.argv[1:]
db = pypuppetdb.connect(host='localhost', port=int(port), ssl_verify=f'{ssl}/certs/ca.pem', timeout=100,
                        ssl_cert=f'{ssl}/certs/localhost.pem', ssl_key=f'{ssl}/private_keys/localhost.pem')
print(json.dumps({
    'nodes': {node.name: node.events and node.events['successes'] for node in db.nodes(with_status=True)},
    'facts': sorted([fact.node, fact.value] for fact in db.facts('rack')),
    'reports': sorted([run.status, [event.status for event in run.events()]] for run in db.node('web1').reports()),
    'resources': sorted(db.catalog('db1').resources),
    'totals': [db.metric(f'puppetlabs.puppetdb.population:name=num-{kind}')['Value'] for kind in ('nodes', 'resources')],
    'version': db.current_version(),
}))`;

describeNeeding(['pypuppetdb'], "PuppetDB's own kind of client", () => {
  test('lists nodes, facts, reports and events', async () => {
    const { port, root } = await serve();
    const { stdout, stderr } = await run(['/usr/bin/python3', '-c', CLIENT, String(port), `${root}/ssl`]);
    expect(stderr).toBe('');
    expect(JSON.parse(stdout)).toEqual({
      nodes: { web1: 2, web2: null, db1: 0 },
      facts: [
        ['db1', 12],
        ['web1', 7],
        ['web2', '7'],
      ],
      reports: [
        ['changed', ['success', 'success']],
        ['failed', ['failure']],
      ],
      resources: ['Class[Db]', 'File[/etc/secret]', 'File[/known/db1]'],
      totals: [3, 9],
      version: '7.12.1',
    });
  });
});
