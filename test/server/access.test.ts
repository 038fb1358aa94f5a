import { hash } from 'node:crypto';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { allRoutes } from '../../packages/server/src/routes/index.ts';
import { stateFlags } from '../support/cli.ts';
import { background, eventually, reportOf, site, startServer, titles } from '../support/server.ts';

const EVERYONE = ['none', 'foreign', 'other', 'node', 'administrator'];
const CERTIFIED = ['other', 'node', 'administrator'];
const NODE = ['node'];
const ADMINISTRATOR = ['administrator'];

const E = '?environment=production';
const BUCKET = `/puppet/v3/file_bucket_file/sha256/${hash('sha256', 'old')}${E}`;

/** Method, route, a path of it, who may call it, the status that they get, and a body. */
const ROUTES: [string, string, string, string[], number, string?][] = [
  ['POST', '/puppet/v3/catalog/:name', `/puppet/v3/catalog/web${E}`, NODE, 200],
  ['GET', '/puppet/v3/catalog/:name', `/puppet/v3/catalog/web${E}`, NODE, 200],
  ['GET', '/puppet/v3/node/:name', `/puppet/v3/node/web${E}`, NODE, 200],
  ['PUT', '/puppet/v3/facts/:name', `/puppet/v3/facts/web${E}`, NODE, 200, '{"name":"web","values":{}}'],
  ['PUT', '/puppet/v3/report/:name', `/puppet/v3/report/web${E}`, NODE, 200, reportOf('web')],
  ['GET', '/bunraku/v1/orders/:name', '/bunraku/v1/orders/web', NODE, 200],
  ['POST', '/bunraku/v1/orders/:name', '/bunraku/v1/orders/web', NODE, 204, '{}'],
  ['GET', '/puppet/v3/file_metadata/*rest', `/puppet/v3/file_metadata/modules/m/a${E}`, CERTIFIED, 200],
  ['POST', '/bunraku/v1/file_metadata', `/bunraku/v1/file_metadata${E}`, CERTIFIED, 200, '{"paths":[]}'],
  ['GET', '/puppet/v3/file_metadatas/*rest', `/puppet/v3/file_metadatas/plugins${E}`, CERTIFIED, 200],
  ['GET', '/puppet/v3/file_content/*rest', `/puppet/v3/file_content/modules/m/a${E}`, CERTIFIED, 200],
  [
    'GET',
    '/puppet/v3/static_file_content/*rest',
    `/puppet/v3/static_file_content/modules/m/files/a${E}&code_id=0`,
    CERTIFIED,
    404,
  ],
  ['PUT', '/puppet/v3/file_bucket_file/*rest', BUCKET, CERTIFIED, 200, 'old'],
  ['HEAD', '/puppet/v3/file_bucket_file/*rest', BUCKET, CERTIFIED, 200],
  ['GET', '/puppet/v3/file_bucket_file/*rest', BUCKET, CERTIFIED, 200],
  ['POST', '/puppet/v4/catalog', '/puppet/v4/catalog', ADMINISTRATOR, 400, '{}'],
  ['GET', '/puppet/v3/environment_classes', `/puppet/v3/environment_classes${E}`, ADMINISTRATOR, 200],
  ['GET', '/puppet/v3/environments', '/puppet/v3/environments', CERTIFIED, 200],
  ['PUT', '/enc/v1/nodes/:name', '/enc/v1/nodes/web', ADMINISTRATOR, 200, '{"classes":{}}'],
  ['GET', '/enc/v1/nodes/:name', '/enc/v1/nodes/web', ['node', 'administrator'], 200],
  ['DELETE', '/enc/v1/nodes/:name', '/enc/v1/nodes/web', ADMINISTRATOR, 204],
  ['GET', '/puppet-ca/v1/certificate/:name', '/puppet-ca/v1/certificate/web', EVERYONE, 200],
  [
    'GET',
    '/puppet-ca/v1/certificate_revocation_list/ca',
    '/puppet-ca/v1/certificate_revocation_list/ca',
    EVERYONE,
    200,
  ],
  ['PUT', '/puppet-ca/v1/certificate_request/:name', '/puppet-ca/v1/certificate_request/new', EVERYONE, 400, 'junk'],
  ['GET', '/puppet-ca/v1/certificate_request/:name', '/puppet-ca/v1/certificate_request/web', ADMINISTRATOR, 404],
  ['POST', '/puppet-ca/v1/certificate_renewal', '/puppet-ca/v1/certificate_renewal', CERTIFIED, 200],
  ['GET', '/puppet-ca/v1/certificate_status/:name', '/puppet-ca/v1/certificate_status/web', ADMINISTRATOR, 200],
  ['GET', '/puppet-ca/v1/certificate_statuses/:ignored', '/puppet-ca/v1/certificate_statuses/all', ADMINISTRATOR, 200],
  ['PUT', '/puppet-ca/v1/clean', '/puppet-ca/v1/clean', ADMINISTRATOR, 200, '{"certnames":[]}'],
  ['DELETE', '/puppet-admin-api/v1/environment-cache', '/puppet-admin-api/v1/environment-cache', ADMINISTRATOR, 204],
  ['GET', '/status/v1/simple{/:service}', '/status/v1/simple', EVERYONE, 200],
  ['GET', '/status/v1/services', '/status/v1/services', EVERYONE, 200],
  ['GET', '/metrics', '/metrics', CERTIFIED, 200],
  ['GET', '/pdb/query/v4{/*rest}', '/pdb/query/v4/nodes', ADMINISTRATOR, 200],
  ['POST', '/pdb/query/v4{/*rest}', '/pdb/query/v4/nodes', ADMINISTRATOR, 415, '{}'],
  ['GET', '/pdb/meta/v1/version', '/pdb/meta/v1/version', ADMINISTRATOR, 200],
  ['GET', '/pdb/meta/v1/server-time', '/pdb/meta/v1/server-time', ADMINISTRATOR, 200],
  ['GET', '/metrics/v2/list', '/metrics/v2/list', ADMINISTRATOR, 200],
  ['GET', '/metrics/v2/read/*rest', '/metrics/v2/read/none', ADMINISTRATOR, 200],
  // Last, since they end the node's certificate.
  [
    'PUT',
    '/puppet-ca/v1/certificate_status/:name',
    '/puppet-ca/v1/certificate_status/web',
    ADMINISTRATOR,
    204,
    '{"desired_state":"revoked"}',
  ],
  ['DELETE', '/puppet-ca/v1/certificate_status/:name', '/puppet-ca/v1/certificate_status/web', ADMINISTRATOR, 204],
];

test('the table of callers leaves out no route', () => {
  const declared = allRoutes({ store: {} } as never).map(({ method, path }) => `${method.toUpperCase()} ${path}`);
  expect(ROUTES.map(([method, route]) => `${method} ${route}`).sort()).toEqual(declared.sort());
});

test('every route answers each kind of caller by its rule', async () => {
  const [server, elsewhere] = await Promise.all([startServer(site({ 'modules/m/files/a': 'a' })), startServer(site())]);
  const [node, other] = await server.generate('web', 'other');
  // The strongest that each can be: a revoked administrator, and another CA's administrator of the node's name.
  await server.command('ca', 'generate', 'gone', '--administrator');
  await elsewhere.command('ca', 'generate', 'web', '--administrator');
  const { administrator } = server;
  const revocation = { as: administrator, body: '{"desired_state":"revoked"}' };
  expect((await server.call('PUT', '/puppet-ca/v1/certificate_status/gone', revocation)).status).toBe(204);
  const callers = {
    none: {},
    foreign: elsewhere.identity('web'),
    other,
    node,
    revoked: server.identity('gone'),
    administrator,
  };

  // An order that is on offer ends the node's wait.
  background(['run', 'web', '--wait', '600', ...stateFlags(server.root)]);
  const [seen, expected] = [[], []] as string[][];
  for (const [method, , url, allowed, status, body] of ROUTES) {
    for (const [kind, as] of Object.entries(callers)) {
      seen.push(`${method} ${url} as ${kind}: ${(await server.call(method, url, { as, body })).status}`);
      expected.push(`${method} ${url} as ${kind}: ${allowed.includes(kind) ? status : 403}`);
    }
  }
  expect(seen).toEqual(expected);

  expect((await server.call('GET', '/console/', { as: administrator })).status).toBe(200);
  for (const kind of ['none', 'foreign', 'other', 'revoked'] as const) {
    expect([401, 403], kind).toContain((await server.call('GET', '/console/', { as: callers[kind] })).status);
  }
});

test('a revocation reaches a connection that is already open', async () => {
  const server = await startServer(site());
  const [as] = await server.generate('web');
  const agent = new https.Agent({ keepAlive: true, maxSockets: 1 });
  onTestFinished(() => agent.destroy());
  const ask = () => server.call('GET', `/puppet/v3/node/web${E}`, { as, agent });
  expect((await ask()).status).toBe(200);

  const revoking = server.command('ca', 'revoke', 'web');
  const refusal = await eventually(async () => {
    const response = await ask();
    expect(response.status).toBe(403);
    return response;
  });
  expect(refusal).toMatchObject({ reused: true, text: expect.stringContaining('has been revoked') });
  expect((await revoking).status).toBe(0);
});

test('a certificate that expires on an open connection is refused', async () => {
  const server = await startServer(site());
  const agent = new https.Agent({ keepAlive: true, maxSockets: 1 });
  onTestFinished(() => agent.destroy());
  let name = '';
  const ask = () => server.call('GET', `/puppet/v3/node/${name}${E}`, { as: server.identity(name), agent });
  // On a slow machine the certificate may expire before its first use, so the next lasts longer.
  let response;
  for (let seconds = 3; response?.status !== 200; seconds *= 2) {
    name = `for-${seconds}`;
    await server.command('ca', 'generate', name, '--ca_ttl', `${seconds}s`);
    response = await ask();
  }
  while (response.status === 200) response = await sleep(250).then(ask);
  expect(response).toMatchObject({ status: 403, reused: true, text: expect.stringContaining('has expired') });
});

test('a node cannot pose as another, in facts, reports or $trusted', async () => {
  const manifest =
    'notify { "${trusted[certname]} ${trusted[authenticated]} ${trusted[domain]} ${trusted[extensions]}": }';
  const server = await startServer(site({ 'manifests/site.pp': manifest }));
  const [as] = await server.generate('web.example.com');
  const facts = { clientcert: 'db', trusted: { certname: 'db', extensions: { pp_role: 'db' } } };
  const { json } = await server.catalog('web.example.com', { as, facts });
  expect(titles(json, 'Notify')).toEqual(['web.example.com remote example.com {}']);

  const foreignFacts = '{"name":"db","values":{}}';
  const form = { facts: encodeURIComponent(foreignFacts) };
  expect((await server.catalog('web.example.com', { as, form })).json.message).toContain('name another node');
  const put = (route: string, body: string) =>
    server.call('PUT', `/puppet/v3/${route}/web.example.com${E}`, { as, body });
  expect((await put('facts', foreignFacts)).status).toBe(400);
  expect((await put('report', reportOf('db'))).status).toBe(400);
});
