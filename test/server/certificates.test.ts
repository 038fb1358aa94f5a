import { X509Certificate } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { signRevocationList, splitRevocationLists } from '../../packages/pki/src/ca/revocation-list.ts';
import { issuerOf } from '../../packages/pki/src/ca/issuer.ts';
import { openStore } from '../../packages/store/src/index.ts';
import { bunraku, run, stateFlags } from '../support/cli.ts';
import { enrol } from '../support/enrol.ts';
import { CA_FUNCTIONS, MAKE_CADIR } from '../support/puppet-ca.ts';
import { scratch, writeFiles } from '../support/scratch.ts';
import { eventually, site, startServer, titles } from '../support/server.ts';

const CA = '/puppet-ca/v1';

test('a request waits to be signed, and its extensions become $trusted', async () => {
  const server = await startServer(site({ 'manifests/site.pp': 'notify { "${trusted[extensions]}": }' }));
  const attributes = 'extension_requests: { pp_role: wéb, 1.3.6.1.4.1.34380.1.2.7: 5 }';
  const request = await enrol(server, 'web', { attributes });
  expect(request).toMatchObject({ status: 200, signed: undefined });
  expect((await request.submit()).status).toBe(200);
  expect(await enrol(server, 'web')).toMatchObject({ status: 400, text: expect.stringContaining('another key') });
  expect((await server.command('ca', 'list')).stdout).toMatch(/^web +requested .*pp_role="wéb"/m);

  expect(await server.command('ca', 'sign', 'nobody', 'web')).toMatchObject({ status: 1, stdout: 'Signed web\n' });
  const { json } = await server.catalog('web', { as: await request.fetch() });
  expect(titles(json, 'Notify')).toEqual(['{pp_role => wéb, 1.3.6.1.4.1.34380.1.2.7 => 5}']);
  expect(await enrol(server, 'web')).toMatchObject({ status: 400, text: expect.stringContaining('already has') });

  await server.command('ca', 'clean', 'web');
  expect((await enrol(server, 'web')).status).toBe(200);
  expect((await server.command('ca', 'sign', '--all')).stdout).toBe('Signed web\n');
});

test('autosign never grants other names, rights, or a name of the server', async () => {
  const rights = { attributes: 'extension_requests: { 1.3.6.1.4.1.34380.1.3.39: "true" }' };
  const names = { alternativeNames: ['puppet'] };
  const strict = await startServer(site(), ['--autosign', 'true']);
  expect((await enrol(strict, 'plain')).signed).toBeDefined();
  const constraints = { attributes: 'extension_requests: { 2.5.29.99: x }' };
  for (const asked of [rights, names, constraints, { certname: 'other' }]) {
    expect(await enrol(strict, 'web', asked)).toMatchObject({ status: 400, signed: undefined });
  }
  for (const name of ['Web', '*.example.com', 'ca']) expect((await enrol(strict, name)).status).toBe(400);
  expect(await enrol(strict, 'puppet')).toMatchObject({ status: 200, signed: undefined });

  const lenient = await startServer(site(), [
    '--autosign',
    'true',
    '--allow_subject_alt_names',
    '--allow_authorization_extensions',
  ]);
  expect(await enrol(lenient, 'a', rights)).toMatchObject({ status: 200, signed: undefined });
  expect(await enrol(lenient, 'b', names)).toMatchObject({ status: 200, signed: undefined });
});

test('autosign takes a list of names, or a policy that is shown the request', async () => {
  const root = site();
  const file = path.join(root, 'autosign');
  writeFiles(root, { autosign: '\ufeff# Comment\r\none\r\n*.example.com\r\n' });
  const server = await startServer(root, ['--autosign', file]);
  const signs = async (name: string, attributes = '') =>
    (await enrol(server, name, { attributes })).signed !== undefined;
  expect([await signs('one'), await signs('a.example.com'), await signs('badexample.com')]).toEqual([
    true,
    true,
    false,
  ]);

  fs.rmSync(file);
  writeFiles(root, { autosign: '#!/bin/sh\n[ "$1" != barred ] && grep -v ^- | base64 -d | grep -qa sesame\n' });
  const password = 'custom_attributes: { 1.2.840.113549.1.9.7: sesame }';
  expect([await signs('two', password), await signs('three'), await signs('barred', password)]).toEqual([
    true,
    false,
    false,
  ]);
});

test('of several machines that claim one name at once, one is certified', async () => {
  const server = await startServer(site(), ['--autosign', 'true']);
  const claims = await Promise.all(Array.from({ length: 8 }, () => enrol(server, 'web')));
  expect(claims.filter(({ status }) => status === 200)).toHaveLength(1);
});

test('renewal keeps the key and extensions, and revoking a name ends all its certificates', async () => {
  const server = await startServer(site({ 'manifests/site.pp': 'notify { $trusted[extensions][pp_role]: }' }), [
    '--autosign',
    'true',
  ]);
  const first = (await enrol(server, 'web', { attributes: 'extension_requests: { pp_role: db }' })).signed!;
  const second = { key: first.key, cert: (await server.call('POST', `${CA}/certificate_renewal`, { as: first })).text };
  expect(second.cert).not.toBe(first.cert);
  expect(titles((await server.catalog('web', { as: second })).json, 'Notify')).toEqual(['db']);

  const crlPath = `${CA}/certificate_revocation_list/ca`;
  const headers = { 'If-Modified-Since': (await server.call('GET', crlPath)).headers['last-modified'] };
  expect((await server.call('GET', crlPath, { headers })).status).toBe(304);
  await server.command('ca', 'revoke', 'web');
  for (const as of [first, second])
    await eventually(async () => expect((await server.catalog('web', { as })).status).toBe(403));

  const folder = scratch({ 'crl.pem': (await server.call('GET', crlPath, { headers })).bytes, 'web.pem': second.cert });
  const verify = (file: string) =>
    run(
      [
        'openssl',
        'verify',
        '-x509_strict',
        '-crl_check',
        '-CRLfile',
        'crl.pem',
        '-CAfile',
        `${server.root}/ssl/certs/ca.pem`,
        file,
      ],
      { cwd: folder },
    );
  expect((await verify('web.pem')).stderr).toContain('certificate revoked');
  expect((await verify(`${server.root}/ssl/certs/localhost.pem`)).status).toBe(0);
});

test('a restart keeps the CA, reissues an ageing CRL, and adds a new name to the server', async () => {
  const root = site();
  const first = await startServer(root);
  const [as] = await first.generate('web');
  await first.stop();
  const store = await openStore(path.join(root, 'var/store.sqlite3'));
  const record = (await store.authority.get())!;
  const issuer = issuerOf(record);
  const year = 365 * 86_400_000;
  await store.authority.replaceCrl(
    record.crlVersion,
    signRevocationList(issuer, { issuedAt: Date.now() - 4 * year, number: 7n, revocations: [] }),
  );
  await store.close();

  const second = await startServer(root, ['--dns_alt_names', 'puppet.example.com']);
  expect((await second.catalog('web', { as })).status).toBe(200);
  expect(new X509Certificate(second.administrator.cert!).checkHost('puppet.example.com')).toBeDefined();
  const { own } = splitRevocationLists(
    (await second.call('GET', `${CA}/certificate_revocation_list/ca`)).text,
    issuer.certificate,
  );
  expect(own!.number).toBe(8n);
  expect(own!.expiresAt).toBeGreaterThan(Date.now() + 4 * year);
});

test('a server does not replace the CA that its ssldir trusts', async () => {
  const root = site();
  writeFiles(root, { 'ssl/certs/ca.pem': 'precious' });
  await expect(startServer(root)).rejects.toThrow('ca import');
  expect(fs.readFileSync(`${root}/ssl/certs/ca.pem`, 'utf8')).toBe('precious');
});

test('an imported CA keeps its agents, revocations and requests', { timeout: 600_000 }, async () => {
  const cadir = scratch();
  expect(await run(['sh', '-ec', MAKE_CADIR], { cwd: cadir })).toMatchObject({ status: 0 });
  const root = site();
  const importing = () => bunraku(['ca', 'import', cadir, ...stateFlags(root)]);
  expect((await importing()).stdout).toBe("Imported 'Puppet CA: old' (certificates: 2, revoked: 1, requests: 1)\n");

  const server = await startServer(root);
  const read = (file: string) => fs.readFileSync(path.join(cadir, file), 'utf8');
  const status = async (name: string, file = name) =>
    (await server.catalog(name, { as: { cert: read(`${file}.crt`), key: read(`${file}.key`) } })).status;
  expect([
    await status('web'),
    await status('web', 'earlier'),
    await status('gone'),
    await status('web', 'sibling'),
  ]).toEqual([200, 200, 403, 403]);
  expect((await server.command('ca', 'sign', 'new')).status).toBe(0);

  await server.command('ca', 'revoke', 'web');
  await eventually(async () => expect([await status('web'), await status('web', 'earlier')]).toEqual([403, 403]));

  // Meanwhile Puppet has signed and revoked, too. Importing again adds that, and undoes nothing.
  await server.generate('ours');
  const meanwhile =
    'issue late late ca 10 FALSE; issue lost lost ca 11 FALSE; cp late.crt signed/late.pem; { crl ca lost; crl root; } >ca_crl.pem';
  expect(await run(['sh', '-ec', `${CA_FUNCTIONS}; ${meanwhile}`], { cwd: cadir })).toMatchObject({ status: 0 });
  expect(await importing()).toMatchObject({ status: 0 });
  await eventually(async () => expect(await status('lost')).toBe(403));
  expect([await status('late'), await status('web'), await status('web', 'earlier')]).toEqual([200, 403, 403]);
  const listed = JSON.parse((await server.command('ca', 'list', '--all', '--render-as', 'json')).stdout);
  expect(listed.map(({ name, state }) => `${name} ${state}`).join(', ')).toBe(
    'gone revoked, late signed, localhost signed, new signed, ours signed, web revoked',
  );

  writeFiles(cadir, { 'served.pem': (await server.call('GET', `${CA}/certificate_revocation_list/ca`)).bytes });
  const verified = await run(
    [
      'openssl',
      'verify',
      '-crl_check_all',
      '-CRLfile',
      'served.pem',
      '-CAfile',
      'ca_crt.pem',
      `${root}/ssl/certs/localhost.pem`,
    ],
    { cwd: cadir },
  );
  expect(verified).toMatchObject({ status: 0 });

  const elsewhere = await startServer(site());
  expect(await elsewhere.command('ca', 'import', cadir)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--replace'),
  });
  expect(await elsewhere.command('ca', 'import', cadir, '--replace')).toMatchObject({ status: 0 });
  await eventually(async () =>
    expect((await elsewhere.call('GET', `${CA}/certificate/ca`)).text).toBe(read('ca_crt.pem')),
  );
});
