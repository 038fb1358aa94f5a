import { expect, test } from 'vitest';
import { bunraku, stateFlags } from './support/cli.ts';
import { scratch } from './support/scratch.ts';

/** What a manifest reads as each `$settings::name`, with the folder of the test written as `.`. */
async function read(names: string, conf?: string) {
  const list = names.split(' ').map((name) => `$settings::${name}`);
  const cwd = scratch({
    'facts.yaml': '{}',
    'manifests/site.pp': `notify { 'result': message => [${list.join()}] }`,
    ...(conf && { 'conf/bunraku.conf': conf }),
  });
  const { stdout } = await bunraku(['compile', 'web1', '--facts', 'facts.yaml', ...stateFlags(cwd)], { cwd });
  return JSON.parse(stdout.replaceAll(cwd, '.')).resources.at(-1).parameters.message;
}

test("Puppet's settings have its defaults, and an unknown one is undef", async () => {
  expect(await read('config cacert server server_list ldapport priority nope')).toEqual([
    './conf/puppet.conf',
    './ssl/ca/ca_crt.pem',
    'puppet',
    [],
    389,
    null,
    null,
  ]);
});

test('the settings file changes them', async () => {
  const conf = '[main]\ncadir = /ca\nserver_list = a:1, b\nldapport = 1\nmasterport = 2\n';
  expect(await read('config cacert server_list ldapport masterport', conf)).toEqual([
    './conf/bunraku.conf',
    '/ca/ca_crt.pem',
    [['a', '1'], ['b']],
    1,
    2,
  ]);
});

test("for a node without a certificate, certname is the node's unless it is set", async () => {
  expect(await read('certname hostcert')).toEqual(['web1', './ssl/certs/web1.pem']);
  expect(await read('certname', '[main]\ncertname = master\n')).toEqual(['master']);
});
