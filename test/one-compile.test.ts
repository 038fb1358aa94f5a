import path from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from './support/cli.ts';
import { enrol } from './support/enrol.ts';
import { writeFiles } from './support/scratch.ts';
import { site, startServer } from './support/server.ts';

const CODE = {
  'manifests/site.pp': "node db { @@host { 'db': ip => $facts['ip'] } }\nnode default {}",
  'hiera.yaml': "version: 5\nhierarchy: [{name: Role, path: '%{trusted.extensions.pp_role}.yaml'}]",
  'data/web.yaml': 'app::port: 8080',
  'modules/app/manifests/init.pp': `class app ($port, $tier) {
    Host <<| |>>
    notify { 'node': message => [$port, $tier, $::site, $facts['ip'], $trusted, $server_facts, $settings::vardir] }
  }`,
};

const CLASSIFIER = `groups:
  - match: { name: db }
  - match: { facts: { os.family: Debian } }
    environment: staging
    classes: { app: { tier: front } }
    parameters: { site: north }`;

test('the server, compile, diff, explain, lookup and the library all see the same node', async () => {
  const root = site(CODE);
  writeFiles(path.join(root, 'conf/code/environments/staging'), CODE);
  writeFiles(root, { 'nodes.yaml': CLASSIFIER });
  const enc = path.join(root, 'nodes.yaml');
  const server = await startServer(root, ['--enc', enc]);
  const request = await enrol(server, 'web', { attributes: 'extension_requests: { pp_role: web }' });
  await server.command('ca', 'sign', 'web');
  const [db] = await server.generate('db');
  await server.catalog('db', { as: db, facts: { ip: '10.0.0.5' } });
  const facts = { ip: '10.0.0.6', os: { family: 'Debian' } };
  const served = await server.catalog('web', { as: await request.fetch(), facts });

  const parametersOf = (title: string) => served.json.resources.find((each: any) => each.title === title).parameters;
  expect(served.json.environment).toBe('staging');
  expect(parametersOf('db')).toEqual({ ip: '10.0.0.5' });
  expect(parametersOf('node').message).toMatchObject([
    8080,
    'front',
    'north',
    '10.0.0.6',
    { authenticated: 'remote', extensions: { pp_role: 'web' } },
    { servername: 'localhost' },
    path.join(root, 'var'),
  ]);

  const lasting = (json: string) => ({ ...JSON.parse(json), version: null, catalog_uuid: null });
  expect(lasting((await server.command('compile', 'web')).stdout)).toEqual(lasting(served.text));

  const library = await import(path.join(PROJECT, 'dist/lib/index.js'));
  const folders = Object.fromEntries(['conf', 'var', 'ssl'].map((name) => [`${name}dir`, path.join(root, name)]));
  const { json } = await library.compile('web', { settings: { ...folders, enc } });
  expect(lasting(json)).toEqual(lasting(served.text));

  writeFiles(root, { 'served.json': served.text });
  expect(
    await server.command('diff', 'web', '--from', path.join(root, 'served.json'), '--to', 'staging'),
  ).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1 unchanged'),
  });

  const explain = async (reference: string) =>
    JSON.parse((await server.command('explain', 'web', reference, '--render-as', 'json')).stdout);
  expect((await explain('Host[db]')).chain.at(-1)).toMatchObject({ exporter: 'db' });
  const [{ value }] = (await explain('Notify[node]')).parameters;
  const asJson = value.replaceAll("'", '"').replaceAll(' =>', ':').replaceAll('undef', 'null');
  expect(JSON.parse(asJson)).toEqual(parametersOf('node').message);

  expect((await server.command('lookup', 'app::port', '--node', 'web', '--render-as', 's')).stdout).toBe('8080\n');
});
