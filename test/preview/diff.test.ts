import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, run, stateFlags } from '../support/cli.ts';
import { writeFiles, type Files } from '../support/scratch.ts';
import { SIDES, twoEnvironments } from './support.ts';

const CODE = {
  'hiera.yaml': 'version: 5\nhierarchy: [{name: Common, path: common.yaml}]\n',
  'data/common.yaml': 'web::port: 80\n',
  'manifests/site.pp': 'node /^web/ { include web }\nnode default {}\n',
  'modules/web/manifests/init.pp': `class web ($port) {
  file { '/etc/web.conf': content => "name \${trusted['certname']}\\nport \${port}\\n" }
  ~> service { 'web': }
  file { '/etc/logo': source => 'puppet:///modules/web/logo' }
}`,
  'modules/web/files/logo': 'one\ntwo\n',
};

const changed = (edits: Files, base: Files = CODE) => twoEnvironments(base, edits);

const manifests = (before: string, after: string) =>
  changed({ 'manifests/site.pp': after }, { 'manifests/site.pp': before });

test('a served file counts whichever parameter names it, and a script too', async () => {
  const base = {
    'manifests/site.pp': `notify { 'a': message => ['puppet:///modules/web/key'] }
      file { '/etc/run': source => 'puppet:///scripts/web/run' }`,
    'modules/web/files/key': 'old',
    'modules/web/scripts/run': 'one\n',
  };
  const edits = { 'modules/web/files/key': 'hunter2', 'modules/web/scripts/run': 'two\n' };
  const { stdout } = await changed(edits, base).run('diff', 'web1', ...SIDES);
  for (const shown of [/Notify\[a\].*\n.*message file/, /\+ +two/]) expect(stdout).toMatch(shown);
  expect(stdout).not.toContain('hunter2');
});

test('one Hiera value is shown once, with its nodes and the refresh that follows', async () => {
  const result = await changed({ 'data/common.yaml': 'web::port: 81\n' }).run('diff', 'web2', 'db1', 'web1', ...SIDES);
  expect(result.status).toBe(2);
  expect(result.stdout).toBe(`From environment production to environment staging

2 nodes: web1, web2
~ Class[Web]
-   port => 80
+   port => 81
~ File[/etc/web.conf]  (modules/web/manifests/init.pp:2)
    content:
      @@ -1,2 +1,2 @@
      name web1
-     port 80
+     port 81
! Service[web] would be refreshed by File[/etc/web.conf]

3 nodes: 2 changed, 1 unchanged, 0 failed
`);
});

test('code that only moved is no change', async () => {
  const result = await changed({ 'manifests/site.pp': `\n\n${CODE['manifests/site.pp']}` }).run(
    'diff',
    'web1',
    ...SIDES,
  );
  expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining('0 changed, 1 unchanged') });
});

test('a source file is compared, and a stray carriage return shows', async () => {
  const { stdout } = await changed({ 'modules/web/files/logo': 'one\ntwo\r\n' }).run('diff', 'web1', ...SIDES);
  expect(stdout).toContain('-     two\n+     two\\r\n');
});

test('a source file that is gone is not shown as emptied', async () => {
  const { root, run: withFacts } = changed({});
  fs.rmSync(path.join(root, 'environments/staging/modules/web/files/logo'));
  expect((await withFacts('diff', 'web1', ...SIDES)).stdout).toContain('+   source file => not in the code');
});

test('a cycle is pointed out if the change brings it', async () => {
  const chain = "notify { 'a': } -> notify { 'b': }";
  const cycle = `${chain} -> Notify['a']`;
  expect((await manifests(chain, cycle).run('diff', 'n', ...SIDES)).stdout).toContain(
    '! The run would fail on a new cycle: Notify[a] => Notify[b] => Notify[a]',
  );
  expect((await manifests(cycle, cycle).run('diff', 'n', ...SIDES)).status).toBe(0);
});

test('resources, exports and relationships come and go', async () => {
  const before = "notify { ['a', 'b', 'old']: }";
  const after = "notify { 'a': } -> notify { 'b': }\n@@notify { 'new': message => 'hi' }";
  const { stdout } = await manifests(before, after).run('diff', 'n', ...SIDES);
  expect(stdout).toContain('- Notify[old]  (manifests/site.pp:1)');
  expect(stdout).toContain("+ @@Notify[new]  (manifests/site.pp:2)\n+   message => 'hi'");
  expect(stdout).toContain('+ Notify[a] -> Notify[b]');
});

test.each(['text', 'json', 'markdown'])('%s says that a secret changed and does not print it', async (format) => {
  const code = (secret: string) => `
    define wrapper ($content) { file { $title: content => Sensitive($content) } }
    wrapper { '/a': content => '${secret}1' }
    file { '/b': content => '${secret}2', show_diff => false }
    concat_file { '/c': tag => 'c', show_diff => false }
    concat_fragment { 'c': target => '/c', content => '${secret}3' }
    notify { 'd': message => { 'key' => Sensitive('${secret}4') } }
    exec { 'unwrapped': command => "/bin/login \${Notify['d']['message']['key'].unwrap}" }
    define config ($value, $secret) {}
    config { 'e': value => '${secret}5', secret => true }`;
  const result = await manifests(code('hunter'), code('swordfish')).run('diff', 'n', ...SIDES, '--render-as', format);
  expect(result.status).toBe(2);
  expect(result.stdout.match(/\[redacted\]|"hidden": true/g)).toHaveLength(7);
  expect(result.stdout + result.stderr).not.toMatch(/hunter|swordfish/);
});

test('nodes that fail alike are reported once, and the others are still compared', async () => {
  const edits = { 'manifests/site.pp': "node /^web/ { include wbe }\nnode default { notify { 'x': } }" };
  const result = await changed(edits).run('diff', 'web1', 'web2', 'db1', ...SIDES);
  expect(result.status).toBe(1);
  expect(result.stderr).toContain('2 nodes failed in environment staging: web1, web2\nmanifests/site.pp:1:15');
  expect(result.stdout).toContain('1 node: db1\n+ Notify[x]');
});

test('--all compares the nodes whose facts are stored', async () => {
  const { run: withFacts, withStoredFacts } = changed({ 'data/common.yaml': 'web::port: 81\n' });
  expect((await withStoredFacts('diff', '--all', ...SIDES)).stderr).toContain('No node has stored facts');
  for (const node of ['web1', 'db1']) await withFacts('compile', node, '--publish');
  const { stdout } = await withStoredFacts('diff', '--all', ...SIDES, '--render-as', 'json');
  expect(JSON.parse(stdout)).toMatchObject({ changed: ['web1'], unchanged: ['db1'], failed: [] });
});

test('a terminal gets a progress bar, and a pipe does not', async () => {
  const { root, run: withFacts } = changed({});
  const words = ['diff', 'a', 'b', ...SIDES];
  const flags = [...stateFlags(root), '--environmentpath', 'environments', '--facts', 'facts.json'];
  const onTerminal = ['script', '-qec', [...CLI, ...words, ...flags].join(' '), '/dev/null'];
  const { stdout } = await run(onTerminal, { cwd: root, env: { ...process.env, TERM: 'xterm' } });
  expect(stdout).toMatch(/\[#+-+\] 1\/2 nodes/);
  expect((await withFacts(...words)).stderr).toBe('');
});

test('a side may be a saved catalog', async () => {
  const { root, run: withFacts } = changed({ 'data/common.yaml': 'web::port: 81\n' });
  writeFiles(root, { 'saved.json': (await withFacts('compile', 'web1')).stdout });
  expect((await withFacts('diff', 'web1', '--from', 'saved.json')).status).toBe(0);
  expect((await withFacts('diff', 'web1', '--from', 'saved.json', '--to', 'staging')).stdout).toContain(
    '+   port => 81',
  );
  expect((await withFacts('diff', 'web1', 'web2', '--from', 'saved.json')).stderr).toContain("is one node's");
  expect((await withFacts('diff', 'web1', '--from', 'nowhere')).stderr).toContain("'nowhere' is not an environment");
});

test("a catalog as Puppet's agent caches it is no change", async () => {
  const { root, run: withFacts } = changed({});
  const { stdout: sent } = await withFacts('compile', 'web1');
  const cached = sent
    .replaceAll(',"parameters":{"name":"main"}', '')
    .replaceAll('Class[main]', 'Class[Main]')
    .replace('"Class","title":"main"', '"Class","title":"Main"');
  expect(cached).not.toMatch(/"name":"main"|"Class","title":"main"/);
  writeFiles(root, { 'cached.json': cached });
  expect((await withFacts('diff', 'web1', '--from', 'cached.json')).status).toBe(0);
});

test('an integer that becomes a float is a change', async () => {
  const code = (number: string) => ({ 'manifests/site.pp': `notify { 'n': message => { 'a' => [${number}] } }` });
  const { stdout } = await twoEnvironments(code('1'), code('1.0')).run('diff', 'n', ...SIDES);
  expect(stdout).toContain("+   message['a'] => [1.0]");
});
