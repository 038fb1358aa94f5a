import { X509Certificate } from 'node:crypto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { bunraku, run, stateFlags } from '../support/cli.ts';
import { MAKE_CADIR } from '../support/puppet-ca.ts';
import { scratch, writeFiles } from '../support/scratch.ts';
import { machine, site, startServer } from '../support/server.ts';

const YEAR_MS = 365 * 86_400_000;
const yearsLeft = (pem: string) => Math.round((Date.parse(new X509Certificate(pem).validTo) - Date.now()) / YEAR_MS);

/** A site whose imported CA has 90 days left. */
async function importedUnder(rootName: string) {
  const cadir = scratch();
  const script = MAKE_CADIR.replace('/CN=Root', `'/CN=${rootName}'`);
  expect(await run(['sh', '-ec', script], { cwd: cadir })).toMatchObject({ status: 0 });
  const root = site();
  const importing = async () =>
    expect(await bunraku(['ca', 'import', cadir, ...stateFlags(root)])).toMatchObject({ status: 0 });
  await importing();
  return { root, cadir, importing, read: (file: string) => fs.readFileSync(`${cadir}/${file}`, 'utf8') };
}

test('a CA near its end gets a new term, which an agent that trusts the old one picks up', async () => {
  const { root, cadir, importing, read } = await importedUnder('Puppet Root CA: 1f2e');
  const server = await startServer(root);
  const node = machine('web', server);
  writeFiles(`${node.root}/ssl`, {
    'certs/ca.pem': read('ca_crt.pem'),
    'crl.pem': read('ca_crl.pem'),
    'certs/web.pem': read('web.crt'),
    'private_keys/web.pem': read('web.key'),
  });
  const daily = ['--ca_refresh_interval', '0', '--crl_refresh_interval', '0'];
  expect(await node.test(...daily)).toMatchObject({ status: 0 });
  expect(yearsLeft(node.read('ssl/certs/ca.pem'))).toBe(15);
  expect(await node.test(...daily)).toMatchObject({ status: 0, output: expect.not.stringContaining('Warning') });

  const inAYear = String(Math.round((Date.now() + YEAR_MS) / 1000));
  const verify = (authority: string) =>
    run(['openssl', 'verify', '-attime', inAYear, '-CAfile', authority, `${root}/ssl/certs/localhost.pem`]);
  expect((await verify(`${node.root}/ssl/certs/ca.pem`)).status).toBe(0);
  expect((await verify(`${cadir}/ca_crt.pem`)).status).not.toBe(0);

  await server.stop();
  await importing();
  const again = await startServer(root);
  expect((await again.call('GET', '/puppet-ca/v1/certificate/ca')).text).toBe(node.read('ssl/certs/ca.pem'));
});

test("a CA under an organisation's root is not extended, and the server says when it ends", async () => {
  const { root, read } = await importedUnder('Example Corp Root');
  const server = await startServer(root);
  expect((await server.call('GET', '/puppet-ca/v1/certificate/ca')).text).toBe(read('ca_crt.pem'));
  expect(server.log()).toContainEqual(expect.objectContaining({ msg: expect.stringContaining('The CA expires on') }));
});

test('a host key that is there already stays, though its certificate is issued anew', async () => {
  const { root, read } = await importedUnder('Root');
  writeFiles(`${root}/ssl`, { 'private_keys/localhost.pem': read('web.key') });
  const { administrator } = await startServer(root);
  expect(administrator.key).toBe(read('web.key'));
  expect(new X509Certificate(administrator.cert).publicKey.asymmetricKeyType).toBe('rsa');
});
