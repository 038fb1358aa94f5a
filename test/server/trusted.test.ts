import fs from 'node:fs';
import { expect, test } from 'vitest';
import { bunraku, stateFlags } from '../support/cli.ts';
import { writeFiles } from '../support/scratch.ts';
import { machine, site, startServer, titles } from '../support/server.ts';

const MAPPING = 'oid_mapping:\n  1.3.6.1.4.1.34380.1.2.1:\n    shortname: tier\n    longname: Tier\n';

function withPrograms(root: string, programs: Record<string, string>) {
  for (const [name, script] of Object.entries(programs)) {
    writeFiles(root, { [name]: `#!/bin/sh\n${script}\n` });
    fs.chmodSync(`${root}/${name}`, 0o755);
  }
}

test("the site's names for extensions and its external data reach $trusted, on the server and in commands", async () => {
  const root = site({ 'manifests/site.pp': 'notify { "${trusted[extensions]} ${trusted[external]}": }' });
  writeFiles(root, { 'conf/custom_trusted_oid_mapping.yaml': MAPPING, 'external/README': 'not run' });
  withPrograms(root, { 'external/cmdb.sh': 'echo "{\\"of\\":\\"$1\\",\\"load\\":1.0}"' });
  const server = await startServer(root, ['--autosign', 'true', '--trusted_external_command', `${root}/external`]);
  const node = machine('web', server);
  writeFiles(node.root, {
    'conf/custom_trusted_oid_mapping.yaml': MAPPING,
    'conf/csr_attributes.yaml': 'extension_requests: { tier: gold }',
  });
  const expected = ['{tier => gold} {cmdb => {of => web, load => 1.0}}'];
  expect((await node.test()).status).toBe(2);
  expect(titles(JSON.parse(fs.readFileSync(node.cacheFile, 'utf8')), 'Notify')).toEqual(expected);
  expect(titles(JSON.parse((await server.command('compile', 'web')).stdout), 'Notify')).toEqual(expected);
  expect((await server.command('ca', 'list', 'web')).stdout).toContain('tier="gold"');

  for (const [script, reason] of [
    ['exit 3', 'exit status 3'],
    ['echo hunter2', 'did not print JSON'],
  ] as const) {
    withPrograms(root, { 'external/cmdb.sh': script });
    const { status, text } = await server.catalog('localhost', { as: server.administrator });
    expect([status, text.includes(reason), text.includes('hunter2')]).toEqual([500, true, false]);
  }
});

test('default_manifest serves environments that name none, and can be forced on all', async () => {
  const root = site({
    'site/main.pp': 'notify { relative: }',
    '../own/environment.conf': 'manifest = mine.pp',
    '../own/mine.pp': 'notify { own: }',
  });
  writeFiles(root, { 'shared.pp': 'notify { shared: }', 'facts.json': '{}' });
  const compile = async (...flags: string[]) => {
    const { stdout, stderr, status } = await bunraku([
      'compile',
      'web',
      '--facts',
      `${root}/facts.json`,
      ...stateFlags(root),
      ...flags,
    ]);
    return status === 0 ? titles(JSON.parse(stdout), 'Notify').join() : stderr;
  };
  const shared = ['--default_manifest', `${root}/shared.pp`];
  const forced = '--disable_per_environment_manifest';
  expect(await compile('--default_manifest', './site')).toBe('relative');
  expect(await compile(...shared, '--environment', 'own')).toBe('own');
  expect(await compile(...shared, forced)).toBe('shared');
  expect(await compile(...shared, forced, '--environment', 'own')).toContain("'own' names another manifest");
  expect(await compile(forced)).toContain('needs an absolute default_manifest');
});
