import { createHash, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { bunraku, stateFlags } from '../support/cli.ts';
import { scratch, writeFiles } from '../support/scratch.ts';
import { background, eventually, machine, site, startServer, type Server } from '../support/server.ts';

const AUTOSIGN = ['--autosign', 'true'];
/** Nothing listens on it. */
const CLOSED_PORT = 1;

const requests = (server: Server, part: string) => server.log().filter((line) => line.path?.includes(part));

test('an agent enrols, syncs plugins, converges, reports, and is silent the second time', async () => {
  const out = scratch({ motd: 'old' });
  const server = await startServer(
    site({
      'manifests/site.pp': `
        filebucket { 'main': path => false }
        file { '${out}/motd': content => $facts[rack], backup => 'main' }
        file { '${out}/tree': source => 'puppet:///modules/m/tree', recurse => true }`,
      'modules/m/files/tree/b c+d': 'served',
      'modules/m/facts.d/rack.sh': '#!/bin/sh\necho rack=r7\n',
      'modules/m/lib/puppet_x/old.rb': '',
    }),
    AUTOSIGN,
  );
  const node = machine('web', server);
  expect(await node.test()).toMatchObject({ status: 2 });
  expect([`${out}/motd`, `${out}/tree/b c+d`].map((file) => fs.readFileSync(file, 'utf8'))).toEqual(['r7', 'served']);
  const backup = `/puppet/v3/file_bucket_file/sha256/${createHash('sha256').update('old').digest('hex')}`;
  expect((await server.call('GET', backup, { as: server.administrator })).text).toBe('old');
  expect(fs.statSync(node.cacheFile).mode & 0o077).toBe(0);
  expect(fs.existsSync(`${node.root}/var/lib/puppet_x/old.rb`)).toBe(true);

  const downloads = requests(server, 'file_content').length;
  fs.rmSync(`${server.root}/conf/code/environments/production/modules/m/lib`, { recursive: true });
  await eventually(async () => {
    const listing = await server.call('GET', '/puppet/v3/file_metadatas/plugins?environment=production&recurse=true', {
      as: server.administrator,
    });
    expect(listing.json).toHaveLength(1);
  });
  expect(await node.test()).toMatchObject({ status: 0 });
  expect(fs.readdirSync(`${node.root}/var/lib`)).toEqual([]);
  await server.stop();
  expect(requests(server, 'file_content')).toHaveLength(downloads);
  expect(requests(server, '/report/web').map(({ status }) => status)).toEqual([200, 200]);
});

test('with the server stopped, Deferred values follow their source and the cache holds no result', async () => {
  const folder = scratch({ source: 'first-value' });
  const manifest = `file { '${folder}/result':
    content => Deferred('inline_epp', ['<%= $yaml %>', { yaml => Deferred('to_yaml', [{ key => Deferred('file', ['${folder}/source']) }]) }]),
  }`;
  const server = await startServer(site({ 'manifests/site.pp': manifest }), AUTOSIGN);
  const node = machine('web', server);
  expect(await node.test()).toMatchObject({ status: 2 });
  expect(fs.readFileSync(`${folder}/result`, 'utf8')).toBe('---\nkey: first-value\n');

  await server.stop();
  writeFiles(folder, { source: 'second-value' });
  expect(await node.test()).toMatchObject({ status: 1 });
  expect(await node.once()).toMatchObject({ status: 2 });
  expect(fs.readFileSync(`${folder}/result`, 'utf8')).toBe('---\nkey: second-value\n');
  expect(node.read('var/state/last_run_report.yaml')).toContain('cached_catalog_status: on_failure');
  const cache = fs.readFileSync(node.cacheFile, 'utf8');
  expect(cache.match(/"__ptype": ?"Deferred"/g)).toHaveLength(3);
  expect(cache).not.toMatch(/first-value|second-value/);
});

test('the cache is not written under noop, and is refused if it is broken or not our own', async () => {
  const server = await startServer(site({ 'manifests/site.pp': "notify { 'cached': }" }), AUTOSIGN);
  const node = machine('web', server);
  await node.test('--noop');
  expect(fs.existsSync(node.cacheFile)).toBe(false);
  await node.test();
  const good = fs.readFileSync(node.cacheFile, 'utf8');

  server.deploy({ 'manifests/site.pp': "fail('no role')" });
  const fallback = await node.once();
  expect(fallback).toMatchObject({ status: 2, output: expect.stringMatching(/Error 500 on SERVER: .*no role/) });
  const before = requests(server, '/catalog/').length;
  expect(await node.once('--use_cached_catalog')).toMatchObject({ status: 2 });
  expect(node.read('var/state/last_run_report.yaml')).toContain('cached_catalog_status: explicitly_requested');

  const changed = (fields: object) => JSON.stringify({ ...JSON.parse(good), ...fields });
  for (const [cache, reason] of [
    [good.slice(0, 200), 'is broken'],
    [changed({ catalog_format: 3 }), 'is broken: Not a valid catalog: it has catalog_format 3'],
    [changed({ name: 'db' }), "is for the node 'db'"],
    [changed({ environment: 'staging' }), "is from the environment 'staging'"],
  ]) {
    fs.writeFileSync(node.cacheFile, cache);
    const refused = await node.once('--use_cached_catalog');
    expect(refused).toMatchObject({ status: 1, output: expect.stringContaining(`${node.cacheFile} ${reason}`) });
    expect(refused.output).not.toContain('Notify[cached]');
  }
  expect(requests(server, '/catalog/')).toHaveLength(before);
});

test("an agent follows the classifier to another environment, with that environment's facts", async () => {
  const environment = (name: string) => ({
    [`../${name}/manifests/site.pp`]: 'notify { "in ${environment} with ${facts[origin]}": }',
    [`../${name}/modules/m/facts.d/origin.txt`]: `origin=${name}`,
  });
  const server = await startServer(site({ ...environment('production'), ...environment('staging') }), AUTOSIGN);
  const node = machine('web', server);
  expect((await node.test()).output).toContain('in production with production');
  await server.call('PUT', '/enc/v1/nodes/web', { as: server.administrator, body: 'environment: staging' });
  expect(await node.test('--strict_environment_mode')).toMatchObject({ status: 1 });
  expect((await node.test()).output).toContain('in staging with staging');
  expect((await node.test()).output).not.toContain("'production'");
  await server.stop();
  expect((await node.once()).output).toContain('in staging with staging');
});

test('an agent that the server has placed elsewhere does not fall back to the catalog of its old environment', async () => {
  const server = await startServer(site({ '../staging/manifests/site.pp': "fail('not ready')" }), AUTOSIGN);
  const node = machine('web', server);
  await node.test();
  fs.rmSync(`${node.root}/var/state/last_environment.json`);
  await server.call('PUT', '/enc/v1/nodes/web', { as: server.administrator, body: 'environment: staging' });
  expect(await node.once()).toMatchObject({
    status: 1,
    output: expect.stringContaining("'production', not 'staging'"),
  });
});

test('an agent waits for its certificate, and checks the CA against a fingerprint', async () => {
  const server = await startServer(site());
  const node = machine('web', server);
  expect(await node.test('--ca_fingerprint', '00')).toMatchObject({
    status: 1,
    output: expect.stringContaining('ca_fingerprint'),
  });
  const fingerprint = createHash('sha256')
    .update(fs.readFileSync(`${server.root}/ssl/certs/ca.pem`))
    .digest('hex');
  const unsigned = await node.test('--ca_fingerprint', fingerprint);
  expect(unsigned.status).toBe(1);
  const [request] = JSON.parse((await server.command('ca', 'list', 'web', '--render-as', 'json')).stdout);
  expect(unsigned.output).toContain(request.fingerprint);

  const waiting = node.test('--waitforcert', '1');
  await eventually(() => expect(requests(server, '/certificate/web').length).toBeGreaterThan(1));
  await server.command('ca', 'sign', 'web');
  expect(await waiting).toMatchObject({ status: 0 });
  expect(await machine('web', server).test()).toMatchObject({
    status: 1,
    output: expect.stringContaining('ca clean web'),
  });
});

test('an agent renews its certificate, and a 304 counts as refreshing the CRL', async () => {
  const server = await startServer(site(), [...AUTOSIGN, '--ca_ttl', '60d']);
  const node = machine('web', server);
  await node.test();
  const serial = () => new X509Certificate(node.read('ssl/certs/web.pem')).serialNumber;
  const fetchedAt = () => fs.statSync(`${node.root}/ssl/crl.pem`).mtimeMs;
  const [firstSerial, firstFetch] = [serial(), fetchedAt()];
  await node.test();
  expect([serial(), fetchedAt()]).toEqual([firstSerial, firstFetch]);

  expect(await node.test('--hostcert_renewal_interval', '90d', '--crl_refresh_interval', '0')).toMatchObject({
    status: 0,
  });
  expect(serial()).not.toBe(firstSerial);
  expect(requests(server, 'revocation_list').at(-1).status).toBe(304);
  expect(fetchedAt()).toBeGreaterThan(firstFetch);
});

test('an agent refuses a server of another CA, and one whose certificate is revoked', async () => {
  const [server, impostor] = await Promise.all([startServer(site(), AUTOSIGN), startServer(site(), AUTOSIGN)]);
  const node = machine('web', server);
  expect(await node.test()).toMatchObject({ status: 0 });
  expect(await node.test('--serverport', String(impostor.port))).toMatchObject({ status: 1 });
  expect(requests(impostor, '/')).toEqual([]);

  await server.call('PUT', '/puppet-ca/v1/certificate_status/localhost', {
    as: server.administrator,
    body: '{"desired_state":"revoked"}',
  });
  expect(await node.test('--crl_refresh_interval', '0')).toMatchObject({
    status: 1,
    output: expect.stringContaining('certificate revoked'),
  });
});

test('server_list passes over a server that is down, and there is no default server', async () => {
  const server = await startServer(site(), AUTOSIGN);
  const list = `localhost:${CLOSED_PORT},localhost:${server.port}`;
  const flags = [...stateFlags(scratch()), '--certname', 'web', '--key_type', 'ec', '--test'];
  expect(await bunraku(['agent', ...flags])).toMatchObject({ status: 1, stderr: expect.stringContaining('--server') });
  expect(await bunraku(['agent', ...flags, '--server_list', list])).toMatchObject({ status: 0 });
});

test('a server that accepts connections and then hangs is given up after http_connect_timeout', async () => {
  const hanging = net.createServer((socket) => socket.on('error', () => {}).resume()).listen(0, '127.0.0.1');
  await once(hanging, 'listening');
  onTestFinished(() => void hanging.close());
  const node = machine('web', hanging.address() as net.AddressInfo);
  expect(await node.test('--http_connect_timeout', '1', '--http_read_timeout', '0')).toMatchObject({
    status: 1,
    output: expect.stringContaining('did not answer in time'),
  });
});

test('a reply that does not come is given up after http_read_timeout, on a connection that is reused too', async () => {
  const root = site();
  writeFiles(root, { enc: `#!/bin/sh\nwhile [ -e ${root} ]; do sleep 0.5; done\n` });
  const server = await startServer(root, [...AUTOSIGN, '--enc', `${root}/enc`, '--enc_timeout', '0']);
  const node = machine('web', server);
  // On a loaded machine an earlier request may be the one that takes too long.
  await eventually(async () => {
    const { output } = await node.test('--http_connect_timeout', '0', '--http_read_timeout', '2');
    expect(output).toMatch(
      /Could not ask for this node's environment: .* in time.*Could not retrieve catalog .* in time/s,
    );
  });
});

test('a busy server is asked again after the time that it names', async () => {
  const root = site();
  writeFiles(root, {
    enc: `#!/bin/sh\nwhile [ "$1" = localhost ] && [ -e ${root}/hold ]; do touch ${root}/held; sleep 0.1; done\necho 'classes: []'\n`,
    hold: '',
  });
  const flags = ['--enc', `${root}/enc`, '--enc_timeout', '0', '--workers', '1', '--max_queued_requests', '0'];
  const server = await startServer(root, [...AUTOSIGN, ...flags]);
  const held = server.catalog('localhost', { as: server.administrator });
  await eventually(() => fs.accessSync(`${root}/held`));
  const running = machine('web', server).test();
  await eventually(() => expect(requests(server, '/catalog/web')[0].status).toBe(503));
  fs.rmSync(`${root}/hold`);
  expect(await running).toMatchObject({ status: 0, output: expect.stringContaining('is busy') });
  expect((await held).status).toBe(200);
});

test('a service runs again on SIGUSR1, skips runs while disabled, and stops on SIGTERM', async () => {
  const server = await startServer(site(), AUTOSIGN);
  const node = machine('web', server);
  const service = background(['agent', ...node.flags, '--no-daemonize']);
  const reported = (count: number) => eventually(() => expect(requests(server, '/report/')).toHaveLength(count));
  await reported(1);
  expect(await node.run('--no-daemonize')).toMatchObject({
    status: 1,
    output: expect.stringContaining('already running'),
  });

  await node.run('--disable', 'changing the disks');
  expect(await node.test()).toMatchObject({ status: 1, output: expect.stringContaining('changing the disks') });
  service.child.kill('SIGUSR1');
  await eventually(() => expect(service.lines.join()).toContain('changing the disks'));
  await node.run('--enable');
  service.child.kill('SIGUSR1');
  await reported(2);
  expect(await service.stop()).toBe(0);
});

test('by default the agent goes on in the background and runs at its interval', async () => {
  const server = await startServer(site(), AUTOSIGN);
  const node = machine('web', server);
  const pidFile = path.join(node.root, 'var/run/agent.pid');
  expect(await node.run('--runinterval', '1')).toMatchObject({ status: 0 });
  const pid = Number(fs.readFileSync(pidFile, 'utf8'));
  onTestFinished(async () => {
    process.kill(pid, 'SIGTERM');
    await eventually(() => expect(fs.existsSync(pidFile)).toBe(false));
  });
  await eventually(() => expect(requests(server, '/report/').length).toBeGreaterThan(1));
});
