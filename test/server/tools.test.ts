import fs from 'node:fs';
import { expect, test } from 'vitest';
import { enrol } from '../support/enrol.ts';
import { writeFiles } from '../support/scratch.ts';
import { site, startServer, titles } from '../support/server.ts';

test('environment_classes lists parameters and broken files, under a tag that follows the code', async () => {
  const root = site({
    'modules/m/manifests/init.pp': `class m (
      $bare,
      Optional[Stdlib::Port] $port = undef,
      Hash[String,Float] $weights = { a => 1.0 },
      $sum = 1 + $m::params::list[0],
    ) { class inner {} }
    define m::thing {}`,
    'modules/m/manifests/broken.pp': 'class m::broken {',
  });
  const server = await startServer(root);
  const list = (tag = '', environment = 'production') =>
    server.call('GET', `/puppet/v3/environment_classes?environment=${environment}`, {
      as: server.administrator,
      headers: { 'If-None-Match': tag },
    });
  const first = await list();
  const folder = `${root}/conf/code/environments/production`;
  const params = [
    { name: 'bare' },
    { name: 'port', type: "Optional[TypeReference['Stdlib::Port']]", default_source: 'undef' },
    { name: 'weights', type: 'Hash[String, Float]', default_literal: { a: 1 }, default_source: '{ a => 1.0 }' },
    { name: 'sum', default_source: '1 + $m::params::list[0]' },
  ];
  expect(first.json).toEqual({
    name: 'production',
    files: [
      { path: `${folder}/manifests/site.pp`, classes: [] },
      { path: `${folder}/modules/m/manifests/broken.pp`, error: expect.stringContaining('broken.pp') },
      {
        path: `${folder}/modules/m/manifests/init.pp`,
        classes: [
          { name: 'm::inner', params: [] },
          { name: 'm', params },
        ],
      },
    ],
  });
  const { etag } = first.headers;
  expect(await list(etag)).toMatchObject({ status: 304, headers: { etag } });
  expect((await list(`${etag}--gzip`)).status).toBe(304);
  server.deploy({ 'modules/m/manifests/broken.pp': 'class m::broken {}' });
  expect((await list(etag)).json.files[1].classes).toEqual([{ name: 'm::broken', params: [] }]);
  expect((await list('', 'nowhere')).status).toBe(404);

  const [status] = (
    await server.call('GET', '/puppet-ca/v1/certificate_statuses/foreman', { as: server.administrator })
  ).json;
  expect(status.serial_number).toBeGreaterThan(0);
  expect(Date.parse(status.not_before)).toBeLessThan(Date.now());
});

test('/puppet/v4/catalog compiles any node, and stores only what it is told to', async () => {
  const manifest = `notify { "\${environment} \${facts[load]} \${trusted[certname]} \${trusted[extensions]}": }
    @@host { shared: ip => '192.0.2.1' }
    debug('fine print') warning('look')`;
  const server = await startServer(
    site({
      'manifests/site.pp': manifest,
      '../branch/manifests/site.pp': manifest,
      '../bad/manifests/site.pp': "fail('no')",
    }),
    ['--autosign', 'true'],
  );
  const as = server.administrator;
  const web = (await enrol(server, 'web', { attributes: 'extension_requests: { pp_role: web }' })).signed;
  await server.catalog('web', { as: web, facts: { load: 'low' } });
  await server.call('PUT', '/enc/v1/nodes/web', { as, body: '{"environment":"production"}' });
  const persistence = { facts: false, catalog: false };
  const ask = (more: object) =>
    server.call('POST', '/puppet/v4/catalog', {
      as,
      body: JSON.stringify({ certname: 'web', environment: 'branch', persistence, ...more }).replace('"FLOAT"', '2.0'),
    });
  const said = async (more: object) => titles((await ask(more)).json.catalog, 'Notify').join();
  const stored = async () => {
    const query = async (entity: string) => (await server.call('GET', `/pdb/query/v4/${entity}`, { as })).json;
    return [(await query('facts/load'))[0].value, (await query('resources/Notify'))[0].title];
  };
  const options = { prefer_requested_environment: true };
  const facts = { values: { load: 'FLOAT' } };

  expect(await said({})).toBe('production low web {pp_role => web}');
  expect(await said({ options, facts })).toBe('branch 2.0 web {pp_role => web}');
  expect(await said({ trusted_facts: { values: { certname: 'x', extensions: {} } } })).toBe('production low x {}');
  const { json } = await ask({ options: { capture_logs: true, log_level: 'warning' } });
  expect(json.logs).toMatchObject([{ level: 'warning', message: 'look' }]);
  expect(json.catalog.resources.filter(({ exported }: { exported: boolean }) => exported)).toMatchObject([
    { title: 'shared' },
  ]);
  expect((await ask({ options: { capture_logs: true, log_level: 'debug' } })).text).toContain('fine print');
  expect(await stored()).toEqual(['low', 'production low web {pp_role => web}']);

  await ask({ facts: { values: { load: 'high' } }, persistence: { facts: true, catalog: false } });
  expect(await stored()).toEqual(['high', 'production low web {pp_role => web}']);
  await ask({ facts, persistence: { facts: false, catalog: true } });
  expect(await stored()).toEqual(['high', 'production 2.0 web {pp_role => web}']);

  expect(await ask({ environment: 'bad', options })).toMatchObject({
    status: 500,
    text: expect.stringContaining('on node web'),
  });
  expect((await ask({ environment: 'nowhere' })).status).toBe(404);
  for (const wrong of [
    { persistence: {} },
    { colour: 1 },
    { certname: '../x' },
    { environment: 'a b' },
    { facts: [] },
  ]) {
    expect((await ask(wrong)).status, JSON.stringify(wrong)).toBe(400);
  }
});

test.each([
  ['', 'var/server_data/facts/$1.json'],
  ['', 'var/yaml/facts/$1.yaml'],
  [':fact_extension: json', 'home/server_data/facts/$1.json'],
  [':timeout: 60', 'home/yaml/facts/$1.yaml'],
])("a classifier program finds this run's facts (foreman.yaml has '%s') in %s", async (setting, file) => {
  const root = site({ 'manifests/site.pp': 'notify { $seen: }' });
  writeFiles(root, { enc: `#!/bin/sh\necho "parameters: { seen: $(grep -o 'run-[0-9]' ${root}/${file}) }"\n` });
  if (setting) writeFiles(root, { 'conf/foreman.yaml': `:puppetdir: ${root}/home\n${setting}\n` });
  fs.chmodSync(`${root}/enc`, 0o755);
  const server = await startServer(root, ['--external_nodes', `${root}/enc`, '--enc_timeout', '60']);
  for (const mark of ['run-1', 'run-2']) {
    const { json } = await server.catalog('localhost', { as: server.administrator, facts: { mark } });
    expect(titles(json, 'Notify')).toEqual([mark]);
  }
  expect(server.log().some(({ msg }) => msg.includes('before it turns to its cache'))).toBe(setting === ':timeout: 60');

  const written = () => (fs.readdirSync(root, { recursive: true }) as string[]).filter((name) => /facts\/./.test(name));
  expect(written()).toContain(file.replace('$1', 'localhost'));
  expect((await server.command('node', 'purge', 'localhost')).status).toBe(0);
  expect(written()).toEqual([]);
});
