import path from 'node:path';
import { expect, test } from 'vitest';
import { AccessRules } from '../../packages/server/src/access/access-rules.ts';
import { readAuthConf } from '../../packages/server/src/access/auth-conf.ts';
import { javaPattern, literalLead } from '../../packages/server/src/access/java-pattern.ts';
import { allRoutes } from '../../packages/server/src/routes/index.ts';
import { deployment } from '../deploy/support.ts';
import { enrol } from '../support/enrol.ts';
import { scratch, writeFiles } from '../support/scratch.ts';
import { machine, site, startServer, titles } from '../support/server.ts';

const E = '?environment=production';

const rule = (name: string, match: string, clients: string, order = 400) =>
  `{ name: "${name}", sort-order: ${order}, match-request { ${match} }, ${clients} }`;
const under = (prefix: string, more = '') => `type: path, path: "${prefix}", ${more}`;
const matching = (pattern: string, more = '') => `type: regex, path: "${pattern}", ${more}`;

/** What a site's file has before it adds its own: like Puppet Server 7's, it knows nothing of renewal. */
const USUAL = [
  rule('own', matching('^/puppet/v3/(catalog|node|facts|report)/([^/]+)$'), 'allow: "$2"', 500),
  rule('files', matching('^/puppet/v3/(static_)?file_'), 'allow: "*"', 500),
  rule('v4', under('/puppet/v4/catalog'), 'deny: "*"', 500),
  rule('ca', matching('^/puppet-ca/v1/certificate(_request|_revocation_list)?/'), 'allow-unauthenticated: true', 500),
  rule('cli', under('/puppet-ca/v1/certificate_status'), 'allow { extensions { pp_cli_auth: "true" } }', 500),
  rule('the rest', under('/'), 'deny: "*"', 999),
];
const conf = (...rules: string[]) => `authorization { version: 1, rules: [\n${[...USUAL, ...rules].join('\n')}\n] }`;

const FILES = {
  'manifests/site.pp': 'notify { "${trusted[certname]} ${trusted[extensions]}": }',
  'modules/m/files/open': 'open',
  'modules/m/files/private/key': 'private',
  '../staging/manifests/site.pp': '',
};

async function serverWith(...rules: string[]) {
  const root = site(FILES);
  writeFiles(root, {
    'puppetserver/conf.d/auth.conf': `\ufeff${conf(...rules).replaceAll('\n', '\r\n')}`,
    'conf/fileserver.conf': `[vault]\npath ${root}/vault\n`,
    'conf/custom_trusted_oid_mapping.yaml':
      'oid_mapping: { 1.3.6.1.4.1.34380.1.2.7: { shortname: tier, longname: Tier } }',
    'vault/key': 'secret',
  });
  const server = await startServer(root, ['--autosign', 'true']);
  const holder = async (name: string, attributes = '') => (await enrol(server, name, { attributes })).signed!;
  return { server, holder };
}

test('a batch of metadata says nothing that a request for one file would not', async () => {
  const { server, holder } = await serverWith(
    rule('vault', under('/puppet/v3/file_content/vault/'), 'allow: db'),
    rule('db', under('/puppet/v3/file_metadata/'), 'allow: [db, web]', 450),
  );
  const paths = ['modules/m/open', 'vault/key', '/vault/./key', 'modules/m/absent', 'modules/m/../../vault/key'];
  const typesFor = async (name: string) => {
    const options = { as: await holder(name), body: JSON.stringify({ paths }) };
    return (await server.call('POST', `/bunraku/v1/file_metadata${E}`, options)).json.map((one) => one && one.type);
  };
  expect(await typesFor('db')).toEqual(['file', 'file', 'file', null, false]);
  expect(await typesFor('web')).toEqual(['file', false, false, null, false]);
  expect(await typesFor('other')).toEqual([false, false, false, false, false]);
});

test('a restricted mount is refused to others by every spelling and every route', async () => {
  const { server, holder } = await serverWith(
    rule('vault', under('/puppet/v3/file_content/vault/', 'method: get'), 'allow: db'),
    rule('private', matching('^/puppet/v3/file_metadatas?/modules/m/private'), 'allow: db'),
  );
  const [db, web] = [await holder('db'), await holder('web')];
  const status = async (as: object, url: string, method = 'GET') =>
    (await server.call(method, `/puppet/v3/${url}${url.includes('?') ? '' : E}`, { as })).status;
  for (const url of [
    'file_content/vault/key',
    'file_content//vault/key',
    'file_content/./vault//key/',
    'file_content/%76ault/key',
    'file_content/vault%2Fkey',
    'file_metadata/vault/key',
    `file_metadatas/vault${E}&recurse=true`,
    'file_content/modules/m/private/key',
    'file_content/modules//m/./private/key',
    `file_metadatas/modules/m${E}&recurse=true`,
  ]) {
    expect([url, await status(db, url), await status(web, url)]).toEqual([url, 200, 403]);
  }
  expect(await status(web, 'file_content/vault/key', 'HEAD')).toBe(403);
  expect(await status(web, 'file_metadata/vault/missing')).toBe(403);
  expect(await status(web, 'file_content/modules/../vault/key')).toBe(400);
  const pinned = `static_file_content/modules/m/files/private/key${E}&code_id=0`;
  expect([await status(db, pinned), await status(web, pinned)]).toEqual([404, 403]);
  expect(await status(web, 'file_content/modules/m/open')).toBe(200);
  expect(await status(web, `file_metadatas/modules/m${E}&recurse=true&ignore=private`)).toBe(200);
});

test('a static catalog tells nothing of a file that its node may not read', async () => {
  const { root, control, deploy } = await deployment();
  const manifest = `file { '/open': source => 'puppet:///modules/m/open' }
    file { '/key': source => 'puppet:///modules/m/private/key' }
    file { '/all': source => 'puppet:///modules/m/private', recurse => true }`;
  control.commit({ 'manifests/site.pp': manifest, 'modules/m/files/open': '', 'modules/m/files/private/key': 'k' });
  await deploy();
  const restriction = rule('private', under('/puppet/v3/file_content/modules/m/private/'), 'allow: db');
  writeFiles(root, { 'conf/auth.conf': conf(restriction) });
  const server = await startServer(root);
  await server.generate('db', 'web');
  const seenBy = async (name: string) => {
    const as = server.identity(name);
    const { json } = await server.catalog(name, { as, form: { static_catalog: 'true', checksum_type: 'sha256' } });
    const url = `/puppet/v3/static_file_content/modules/m/files/private/key${E}&code_id=${json.code_id}`;
    return [Object.keys(json.metadata).sort(), (await server.call('GET', url, { as })).status];
  };
  expect(await seenBy('db')).toEqual([['/all', '/key', '/open'], 200]);
  expect(await seenBy('web')).toEqual([['/open'], 403]);
});

test('clients are told apart by name, glob, pattern and extension, and deny wins', async () => {
  const allow = '[exact.example.com, "*.lab.example.com", "/^ci-\\\\d+$/", { extensions { tier: [gold, silver] } }]';
  const { server, holder } = await serverWith(
    rule('b comes second', under('/puppet/v3/file_content/vault'), 'allow: "*"'),
    rule('a', under('/puppet/v3/file_content/vault'), `allow: ${allow}, deny: [{ certname: bad.lab.example.com }]`),
  );
  const statusOf = async (name: string, tier?: string) => {
    const as = await holder(name, tier && `extension_requests: { 1.3.6.1.4.1.34380.1.2.7: ${tier} }`);
    return (await server.call('GET', `/puppet/v3/file_content/vault/key${E}`, { as })).status;
  };
  for (const name of ['exact.example.com', 'a.b.lab.example.com', 'ci-12'])
    expect(await statusOf(name), name).toBe(200);
  for (const name of ['x.exact.example.com', 'example.com', 'xlab.example.com', 'ci-1x', 'bad.lab.example.com']) {
    expect(await statusOf(name), name).toBe(403);
  }
  expect([await statusOf('one', 'silver'), await statusOf('two', 'tin')]).toEqual([200, 403]);
});

test('named clients are admitted, an environment can be closed, and our own routes stay open', async () => {
  const { server, holder } = await serverWith(
    rule('staging', under('/puppet/v3/catalog', 'query-params { environment: [staging] }'), 'deny: "*"', 100),
    rule('differ', matching('^/puppet/v[34]/catalog(?:/([^/]+))?$'), 'allow: [differ, "$1"]'),
    rule('classes', under('/puppet/v3/environment_classes'), 'allow: "*"'),
  );
  const differ = await holder('differ', 'extension_requests: { pp_role: tool }');
  const web = await holder('web', 'extension_requests: { pp_role: web }');
  const { administrator } = server;
  const status = async (method: string, url: string, as?: object, body?: string) =>
    (await server.call(method, url, { as, body })).status;

  expect(titles((await server.catalog('web', { as: differ })).json, 'Notify')).toEqual(['web {pp_role => web}']);
  expect((await server.call('GET', '/pdb/query/v4/nodes', { as: administrator })).json).toEqual([]);
  for (const name of ['differ', 'WEB', '*', 'x.web'])
    expect((await server.catalog(name, { as: web })).status).toBe(403);
  expect(await status('GET', `/puppet/v3/catalog/web%2F${E}`, web)).toBe(400);
  expect(await status('GET', '/puppet/v3/catalog/web?environment=staging', web)).toBe(403);
  expect(await status('POST', `/puppet/v3/catalog/web${E}`, web, 'environment=staging')).toBe(403);

  const v4 = '{"certname":"web","environment":"production","persistence":{"facts":false,"catalog":false}}';
  for (const [as, expected] of [
    [differ, 200],
    [administrator, 200],
    [web, 403],
  ] as const) {
    expect(await status('POST', '/puppet/v4/catalog', as, v4)).toBe(expected);
  }
  expect(await status('GET', `/puppet/v3/environment_classes${E}`, web)).toBe(200);
  expect(await status('GET', `/puppet/v3/environment_classes${E}`)).toBe(403);
  expect(await status('GET', '/puppet/v3/environments', web)).toBe(403);
  expect(await status('GET', '/puppet-ca/v1/certificate_request/web')).toBe(403);
  expect(await status('POST', '/puppet-ca/v1/certificate_renewal', web)).toBe(200);
  expect(await status('DELETE', '/puppet-admin-api/v1/environment-cache', administrator)).toBe(204);
  expect(await status('GET', '/puppet-ca/v1/certificate_status/web', administrator)).toBe(200);
  expect(await status('GET', '/console/', administrator)).toBe(200);
  expect((await machine('new', server).test()).status).toBe(2);
});

test('a rule that cannot be followed stops the server', async () => {
  await expect(serverWith(rule('all', under('/puppet/v3/catalog'), 'allow: "*"'))).rejects.toThrow(
    /The rule 'all' cannot be followed: it opens POST \/puppet\/v3\/catalog\/ to every certificate/,
  );
});

const load = (text: string) => {
  const read = readAuthConf(path.join(scratch({ 'auth.conf': text }), 'auth.conf'));
  return { ...read, combined: new AccessRules(read, allRoutes({ store: {} } as never)) };
};

test.each([
  [rule('r', under('/x'), 'alow: web'), "unknown key 'alow'"],
  [rule('r', under('/x'), 'allow { rbac { permission: "a:b:c" } }'), 'rbac'],
  [rule('r', under('/x'), 'allow: "10.0.0.0/8"'), 'is not a name'],
  [rule('r', under('/x'), 'deny { extensions { tier: gold } }'), 'the extension tier'],
  [rule('r', under('/x', 'method: patch'), 'allow: web'), 'method must be'],
  [rule('r', under('/x'), 'allow: web', 0), 'sort-order'],
  [rule('r', under('/x'), 'allow: web, allow-unauthenticated: true'), 'alone'],
  [rule('r', matching('^/(x)'), 'allow: "$2"'), '$2 is not a group'],
  [rule('r', matching('^/(x'), 'allow: web'), 'is invalid'],
  [rule('r', matching('^/\\\\Qx\\\\E'), 'allow: web'), 'is not supported'],
  [rule('own', under('/x'), 'allow: web'), 'the same name'],
  [rule('r', under('/puppet/v3/file_content/public'), 'allow-unauthenticated: true'), 'without a certificate'],
  [rule('r', under('/puppet-ca/v1/certificate_status'), 'allow-unauthenticated: true'), 'without a certificate'],
])('%s is refused', (text, reason) => {
  expect(() => load(conf(text))).toThrow(reason);
});

test('+= adds a rule, and certificates in headers are refused', () => {
  const added = load(`${conf()}\nauthorization.rules += ${rule('late', under('/x'), 'allow: web', 1)}`);
  expect(added.rules.map(({ name }) => name)).toEqual(['late', 'ca', 'cli', 'files', 'own', 'v4', 'the rest']);
  expect(() => load(`${conf()}\nauthorization.allow-header-cert-info: true`)).toThrow('allow-header-cert-info');
});

test('whatever a pattern matches starts with its lead', () => {
  let seed = 17;
  const pick = (items: string[]) => items[(seed = (seed * 48_271) % 2_147_483_647) % items.length]!;
  const several = (items: string[]) => Array.from({ length: 4 }, () => pick(items)).join('');
  const pieces = [
    '/',
    'a',
    'b',
    'a?',
    'b*',
    'a+',
    'a{0,1}',
    '|',
    '(a|b)',
    '(/(a)|b)',
    '[|(]',
    '\\.',
    '\\|',
    '.',
    '$',
    '',
  ];
  let matches = 0;
  for (let round = 0; round < 500; round++) {
    const source = `${pick(['^', '^', ''])}${several(pieces)}`;
    for (let subject = 0; subject < 20; subject++) {
      const text = several(['/', 'a', 'b', '.', '']);
      if (!javaPattern(source).test(text)) continue;
      matches++;
      expect(text.startsWith(literalLead(source)), `${source} on ${text}`).toBe(true);
    }
  }
  expect(matches).toBeGreaterThan(500);
});
