import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch, writeFiles } from '../support/scratch.ts';
import { environment, SIDES, twoEnvironments } from './support.ts';

const PASSWORDS = /hunter|swordfish/i;

/** The key `db` holds one password in `production`, and another in `staging`. */
function withEyaml(manifest: string) {
  const keys = scratch();
  const openssl = (words: string, input = '') =>
    execFileSync('openssl', words.split(' '), { cwd: keys, input, stdio: 'pipe' });
  openssl('req -x509 -newkey rsa:2048 -nodes -subj /CN=a -keyout key.pem -out cert.pem');
  const data = (password: string, port: number) => {
    const sealed = openssl('smime -encrypt -aes256 -binary -outform DER cert.pem', password).toString('base64');
    return { 'data/common.eyaml': `db: { port: '${port}', password: 'ENC[PKCS7,${sealed}]' }` };
  };
  const level = { name: 'a', lookup_key: 'eyaml_lookup_key', path: 'common.eyaml' };
  const hierarchy = [{ ...level, options: { pkcs7_private_key: path.join(keys, 'key.pem') } }];
  const code = {
    'hiera.yaml': JSON.stringify({ version: 5, hierarchy }),
    'manifests/site.pp': `$db = lookup('db')\n$password = $db['password']\n${manifest}`,
    'modules/m/lib/puppet/functions/m/flip.rb': `Puppet::Functions.create_function(:'m::flip') do
      def flip(text); (text.respond_to?(:unwrap) ? text.unwrap : text).reverse; end
    end`,
  };
  const site = twoEnvironments({ ...code, ...data('hunter"2 & co', 5432) }, data('swordfish"3 & co', 5433));
  return { ...site, data };
}

const hiddenIn = (json: string) =>
  (JSON.parse(json).groups as { changes: { resource: string; values: { hidden?: boolean }[] }[] }[])
    .flatMap(({ changes }) => changes)
    .map(({ resource, values }) => [resource, values.every(({ hidden }) => hidden)]);

test('whatever is made from a value in eyaml is withheld, and its neighbours are not', async () => {
  const ways = {
    interpolated: '"password=${password}"',
    function: '$password.upcase.sha256',
    escaped: `$password.regsubst('(.)', '\\\\1-', 'G')`,
    sliced: '"starts ${password[0, 5]}"',
    captured: 'if $password =~ /^(\\w+)/ { "word ${1}" }',
    epp: "inline_epp('<%= $db %>')",
    erb: `inline_template('<%= [@db["password"]].pack("m") %>')`,
    scope: `inline_template('<%= scope["::pass" + "word"].reverse %>!')`,
    lookup: `inline_template('<%= scope.call_function("lookup", ["db"])["password"].bytes.sum %>')`,
    ruby: 'm::flip($password.downcase.capitalize)',
    characters: "$password.map |$it| { $it }.join('.')",
    bytes: "Binary($password, '%s')",
  };
  const lines = Object.entries(ways).map(([name, code]) => `notify { '${name}': message => ${code} }`);
  const { run } = withEyaml(`${lines.join('\n')}\nnotify { 'port': message => "port \${$db.dig('port')}" }`);
  const { stdout } = await run('diff', 'n', ...SIDES, '--render-as', 'json');
  expect(hiddenIn(stdout)).toEqual([
    ...Object.keys(ways).map((name) => [`Notify[${name}]`, true]),
    ['Notify[port]', false],
  ]);
  expect((await run('explain', 'n', 'Notify[erb]')).stdout).toContain('message  [redacted]');
});

test('what is made from a Sensitive value is withheld, though no resource holds that value', async () => {
  const code = (word: string) => ({
    'manifests/site.pp': `
      $key = Sensitive("${word} one\\n${word} two")
      notify { 'indented': message => $key.unwrap.regsubst('^', '  ', 'G') }
      notify { 'block': message => Sensitive('${word} 3').unwrap |$plain| { "is \${plain}" } }
      $other = Sensitive('${word} 4')
      notify { 'erb': message => inline_template('<%= @other.unwrap.inspect.upcase %>') }`,
  });
  const { stdout } = await twoEnvironments(code('hunter'), code('swordfish')).run('diff', 'n', ...SIDES);
  expect(stdout.match(/changed \[redacted\]/g)).toHaveLength(3);
});

test('a secret stays out of titles, logs and errors', async () => {
  const { run } = withEyaml(`
    notice("using \${password}")
    exec { "/bin/login \${password}": } ~> service { 'db': }
    if $trusted['certname'] == 'bad' { fail("cannot use \${password}") }`);
  const outputs = [
    await run('diff', 'n', 'bad', ...SIDES),
    await run('explain', 'n', 'Service[db]'),
    await run('explain', 'n', 'Exec[login]'),
    await run('explain', 'bad', 'Service[db]'),
    await run('graph', 'n', '--by', 'resource'),
  ].map(({ stdout, stderr }) => stdout + stderr);
  for (const output of outputs) {
    expect(output).toMatch(/(login|use) \[redacted\]/);
    expect(output).not.toMatch(PASSWORDS);
  }
});

test.each([
  ['as Ruby inspects it', `inline_template('<% raise "bad #{@password.inspect}" %>')`, /bad "\[redacted\]"/],
  ['as the text of an inline template', 'inline_epp("${password} <%= ) %>")', /inlined-epp-text/],
])('a secret stays out of an error that shows it %s', async (_, code, message) => {
  const { stdout, stderr } = await withEyaml(`notify { 'n': message => ${code} }`).run('diff', 'n', ...SIDES);
  expect(stderr).toMatch(message);
  expect(stdout + stderr).not.toMatch(PASSWORDS);
});

test("an exporter's secret is withheld on its collectors too", async () => {
  const { root, run, withStoredFacts, data } = withEyaml('');
  const manifest = `
    define grant ($password, $port) { notify { $title: message => $password.upcase } }
    node app { @@grant { 'app': * => lookup('db') } }
    node db { Grant <<| |>> }`;
  for (const name of ['production', 'staging']) writeFiles(root, environment(name, { 'manifests/site.pp': manifest }));
  for (const node of ['app', 'db']) await run('compile', node, '--publish');

  const { stdout } = await withStoredFacts('diff', 'db', ...SIDES);
  expect(stdout).toContain("+   port => '5433'");
  expect(stdout).toContain('message: changed [redacted]');
  expect(stdout).not.toMatch(PASSWORDS);

  // The store still has the old password.
  writeFiles(root, environment('production', data('changed since', 5432)));
  expect((await withStoredFacts('explain', 'db', 'Grant[app]')).stdout).toMatch(
    /port +'5432'.*\n +password +\[redacted\]/,
  );
  expect((await withStoredFacts('explain', 'db', 'Notify[app]')).stdout).toContain('message  [redacted]');
});
