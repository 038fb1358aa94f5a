import { describe, expect, test } from 'vitest';
import { environment, site, withManifest } from './support.ts';

describe('an export that a plain collector matches', () => {
  const story = () =>
    site(
      environment('production', {
        'manifests/site.pp': 'node default {\n  include backup::client, hosts\n}',
        'modules/backup/manifests/client.pp':
          "class backup::client {\n  @@host { 'db1-backup': ip => '10.9.0.5', tag => 'backup' }\n}",
        'modules/hosts/manifests/init.pp': 'class hosts {\n  Host <| |>\n}',
      }),
    );

  test('is applied under realize_own_exports, and explain names both lines', async () => {
    const { stdout } = await story().run('explain', 'db1', 'Host[db1-backup]', '--realize_own_exports');
    expect(stdout).toContain('Host[db1-backup] is in the catalog of db1');
    expect(stdout).toMatch(/exported by this node +modules\/backup\/manifests\/client.pp:2\n/);
    expect(stdout).toMatch(/realized by <\| \|> +modules\/hosts\/manifests\/init.pp:2\n/);
    expect(stdout).toContain('realize_own_exports is on');
  });

  test('stays out of the catalog by default', async () => {
    const { stdout, stderr } = await story().run('explain', 'db1', 'Host[db1-backup]');
    expect(stdout).toContain('is not in the catalog of db1 (production): it is only exported');
    expect(stderr).toContain('hosts/manifests/init.pp:2');
  });
});

test('each parameter has its origin, and a secret stays hidden', async () => {
  const { run } = site({
    'enc.yaml': 'classes: {web: {listed: 1}}',
    ...environment('production', {
      'hiera.yaml': 'version: 5\nhierarchy: [{name: Common, path: common.yaml}]\n',
      'data/common.yaml': '---\nweb::port: 80\n',
      'manifests/site.pp': "File { owner => 'root' }\nFile <| |> { mode => '0600' }",
      'modules/web/manifests/init.pp':
        "class web ($listed, $port,\n  $name_too = 'x') {\n  file { '/a': content => Sensitive('hunter2') }\n}",
    }),
  });
  const explain = async (reference: string) => (await run('explain', 'n', reference, '--enc', 'enc.yaml')).stdout;
  const [web, file] = [await explain('web'), await explain("file['/a']")];
  expect(web).toMatch(/Class\[Web\] +listed by the classifier/);
  expect(web).toMatch(/listed +1 +classifier\n/);
  expect(web).toMatch(/port +80 +Hiera +data\/common.yaml:2\n/);
  expect(web).toMatch(/name_too +'x' +default +modules\/web\/manifests\/init.pp:2\n/);
  expect(file).toMatch(/content +\[redacted\] +manifest +modules\/web\/manifests\/init.pp:3\n/);
  expect(file).toMatch(/owner +'root' +resource default +manifests\/site.pp:1\n/);
  expect(file).toMatch(/mode +'0600' +override +manifests\/site.pp:2\n/);
});

test('relationships have their reasons, those of containers too', async () => {
  const { run } = withManifest(
    "class inner { file { '/d/f': } }",
    "file { '/d': }",
    "service { 's':",
    "  subscribe => File['/d/f'] }",
    "notify { 'first': } include inner",
    "Notify['first'] -> Class['inner']",
  );
  const { stdout } = await run('explain', 'n', 'File[/d/f]');
  expect(stdout.slice(stdout.indexOf('Waits for'))).toBe(`Waits for
  File[/d]                                by autorequire  manifests/site.pp:1
  Notify[first]  as part of Class[Inner]  by ->           manifests/site.pp:6

Comes before
  Service[s]  and refreshes it  by its subscribe  manifests/site.pp:4
`);
});

test('a collected resource names its exporter and its collector', async () => {
  const { run } = withManifest("node 'a' { @@notify { 'hello': } }", "node 'b' { Notify <<| |>> }");
  await run('compile', 'a', '--publish');
  const { stdout } = await run('explain', 'b', 'Notify[hello]');
  expect(stdout).toMatch(/exported by a\n +realized by <<\| \|>> +manifests\/site.pp:2\n/);
});

test('a missing resource is called virtual, or gets near names', async () => {
  const { run } = withManifest("@user { 'ana': }", "package { 'nginx': }", "file { '/etc/ntp.conf': }");
  expect((await run('explain', 'n', 'File[/etc/ntpsec/ntp.conf]')).stderr).toContain('mean File[/etc/ntp.conf]?');
  expect((await run('explain', 'n', 'User[ana]')).stdout).toContain('it is virtual, and nothing realizes it');
  for (const reference of ['Package[ngnix]', 'Service[nginx]']) {
    const result = await run('explain', 'n', reference);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('Did you mean Package[nginx]?') });
  }
});
