import path from 'node:path';
import { expect, test } from 'vitest';
import { bunraku, run, stateFlags } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { scratch, writeFiles, type Files } from '../support/scratch.ts';

const SITE = {
  'hiera.yaml': `version: 5
hierarchy:
  - { name: Node, path: "nodes/%{trusted.certname}.yaml" }
  - { name: Role, path: "roles/%{::role}.yaml" }
  - { name: Family, path: "%{facts.family}.yaml" }
  - { name: Common, path: common.yaml }
`,
  'data/nodes/web1.yaml': 'packages: [nginx, --vim]\n',
  'data/roles/web.yaml': 'port: 443\n',
  'data/common.yaml': `packages: [vim, curl]
port: 80
raw: hunter2
db::password: "%{lookup('raw')}"
db::url: "%{alias('db::password')}"
lookup_options:
  packages: { merge: unique }
  db::password: { convert_to: Sensitive }
`,
  'manifests/site.pp': "$role = 'web'\n",
};

function site(files: Files = SITE) {
  const root = scratch({ 'facts.json': '{"family": "Debian"}' });
  const environment = path.join(root, 'environments/production');
  writeFiles(environment, files);
  const where = ['--environmentpath', `${root}/environments`, '--facts', `${root}/facts.json`, '--node', 'web1'];
  const lookup = async (...args: string[]) => {
    const result = await bunraku(['lookup', ...args, ...where, ...stateFlags(root)]);
    return { ...result, stdout: result.stdout.replaceAll(`${environment}/`, '').replaceAll(`${root}/`, '') };
  };
  return { environment, lookup };
}

test('the value of the first key that has one is printed as YAML', async () => {
  expect(await site().lookup('absent', 'packages')).toMatchObject({
    status: 0,
    stdout: '---\n- nginx\n- "--vim"\n- vim\n- curl\n',
  });
});

test('a missing key exits with 1 and suggests one, unless there is a default', async () => {
  const { lookup } = site();
  expect(await lookup('pakages')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining("'packages'"),
  });
  expect(await lookup('pakages', '--default', 'none')).toMatchObject({ status: 0, stdout: '--- none\n' });
});

test('flags choose the merge, the type and the format', async () => {
  const { lookup } = site();
  const merged = await lookup('packages', '--merge', 'deep', '--knock-out-prefix=--', '--render-as', 'json');
  expect(merged.stdout).toBe('["curl","nginx"]\n');
  expect(await lookup('port', '--type', 'String')).toMatchObject({ status: 1 });
  expect((await lookup('port', '--sort-merged-arrays')).stderr).toContain('need --merge deep');
  expect((await lookup('packages', '--explain-options')).stdout).toBe(
    "lookup_options of packages: {'merge' => 'unique'}\n",
  );
});

test("--compile lets the hierarchy see the manifests' variables", async () => {
  const { lookup } = site();
  expect((await lookup('port')).stdout).toBe('--- 80\n');
  expect((await lookup('port', '--compile')).stdout).toBe('--- 443\n');
});

test('--explain shows each level that was tried', async () => {
  const { lookup } = site();
  expect((await lookup('packages', '--explain', '--compile')).stdout).toBe(
    `Looking up packages, merge unique (from lookup_options)
  In global (conf/hiera.yaml)
    Common: conf/data/common.yaml: no such file
  In environment production (hiera.yaml)
    Node: data/nodes/web1.yaml:1 (from nodes/%{trusted.certname}.yaml): found ['nginx', '--vim']
    Role: data/roles/web.yaml (from roles/%{::role}.yaml): no such key
    Family: data/Debian.yaml (from %{facts.family}.yaml): no such file
    Common: data/common.yaml:1: found ['vim', 'curl']
Result: ['nginx', '--vim', 'vim', 'curl']
`,
  );
  const data = JSON.parse((await lookup('port', '--explain', '--render-as', 'json')).stdout);
  expect(data).toMatchObject({ found: true, value: 80 });
  expect(data.steps.at(-1)).toMatchObject({ level: 'Common', outcome: 'found', line: 2 });
});

test.for(['db::password', 'db::url'])('what %s makes Sensitive is hidden in every step', async (key) => {
  const { stdout } = await site().lookup(key, '--explain');
  expect(stdout).toContain('Looking up raw');
  expect(stdout).toContain('Result: Sensitive [value redacted]');
  expect(stdout).not.toContain('hunter2');
});

describeNeeding(['eyaml'], 'values that hiera-eyaml encrypted', () => {
  const keyed = async (folder: string) => {
    await run(['eyaml', 'createkeys'], { cwd: folder });
    return async (output: string, text: string) =>
      (await run(['eyaml', 'encrypt', '--output', output, '--string', text], { cwd: folder })).stdout.trimEnd();
  };

  test('are decrypted at any depth, and one for another key is an error that names it', async () => {
    const { environment, lookup } = site({ 'data/secrets.eyaml': '' });
    const [encrypt, encryptForAnother] = [await keyed(environment), await keyed(scratch())];
    writeFiles(environment, {
      'hiera.yaml': `version: 5
hierarchy:
  - name: Secrets
    lookup_key: eyaml_lookup_key
    path: secrets.eyaml
    options: { pkcs7_private_key: ${environment}/keys/private_key.pkcs7.pem }
`,
      'data/secrets.eyaml': `db:
  passwords: ["user:${await encrypt('string', 'pässwörd')}@%{facts.family}"]
  key: >
${(await encrypt('block', 'first\nsecond')).replaceAll(/^/gm, '  ')}
stranger: ${await encryptForAnother('string', 'x')}
`,
    });
    expect(JSON.parse((await lookup('db', '--render-as', 'json')).stdout)).toEqual({
      passwords: ['user:pässwörd@Debian'],
      key: 'first\nsecond',
    });
    const { status, stderr } = await lookup('stranger');
    expect(status).toBe(1);
    expect(stderr).toMatch(/secrets\.eyaml:\d+.*'stranger'.*another key/);
  });
});
