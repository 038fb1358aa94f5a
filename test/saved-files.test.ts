// The same site as editors and other systems save it must give the same catalog.
import path from 'node:path';
import { expect, test } from 'vitest';
import { bunraku, stateFlags } from './support/cli.ts';
import { describeNeeding } from './support/needs.ts';
import { scratch, type Files } from './support/scratch.ts';

const SITE: Record<string, string> = {
  'conf/puppet.conf': '# Settings\n[main]\nstrict_variables = true\n',
  'environment.conf': 'modulepath = site modules\n',
  'hiera.yaml': `version: 5
hierarchy:
  - { name: Empty, path: empty.yaml }
  - { name: Sites, path: "%{facts.city}.yaml" }
  - { name: Common, path: common.json, data_hash: json_data }
`,
  'data/empty.yaml': '',
  'data/São Paulo.yaml': '---\nweb::owner: Dana Novák\n',
  'data/common.json': '{\n  "web::ports": [80, 443]\n}\n',
  'enc.yaml': 'classes:\n  web:\n    motto: très bien\n',
  'facts.yaml': '---\ncity: São Paulo\n',
  'manifests/site.pp': "# The top\n$top = 'top'\n",
  'site modules/web/manifests/init.pp': `class web ($owner, $ports, $motto) {
  notify { 'result': message => [$owner, $ports, $motto, $::top, $settings::strict_variables] }
}
`,
};

async function compile(files: Files, ...flags: string[]) {
  const inFolder = Object.entries({ 'facts.yaml': '{}', ...files }).map(([name, text]) => [`dépôt 1/${name}`, text]);
  const cwd = path.join(scratch(Object.fromEntries(inFolder)), 'dépôt 1');
  const result = await bunraku(['compile', 'n', '--facts', 'facts.yaml', ...stateFlags(cwd), ...flags], { cwd });
  const resources = result.status === 0 ? JSON.parse(result.stdout).resources : [];
  return { ...result, message: resources.find(({ title }) => title === 'result')?.parameters.message };
}

test.each<[string, (text: string) => string]>([
  ['as written', (text) => text],
  ['with a byte-order mark', (text) => `\ufeff${text}`],
  ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['with both', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['without a last newline', (text) => text.trimEnd()],
  ['with blanks after each line', (text) => text.replaceAll('\n', '  \n')],
])('every file %s', async (_how, save) => {
  const files = Object.fromEntries(Object.entries(SITE).map(([name, text]) => [name, save(text)]));
  expect(await compile(files, '--enc', 'enc.yaml')).toMatchObject({
    stderr: '',
    message: ['Dana Novák', [80, 443], 'très bien', 'top', true],
  });
});

const NAMES = [
  'conf/puppet.conf',
  'data/São Paulo.yaml',
  'data/common.json',
  'enc.yaml',
  'facts.yaml',
  'manifests/site.pp',
];

test.each(NAMES)('%s in UTF-16 is named as not UTF-8', async (name) => {
  const { stderr } = await compile(
    { ...SITE, [name]: Buffer.from(`\ufeff${SITE[name]}`, 'utf16le') },
    '--enc',
    'enc.yaml',
  );
  expect(stderr).toContain(`${name}:1:1: The file is not UTF-8 text`);
});

test('the first Latin-1 character is pointed out', async () => {
  const { stderr } = await compile({ 'manifests/site.pp': Buffer.from('# a\n# Novák\n', 'latin1') });
  expect(stderr).toContain('site.pp:2:6: The file is not UTF-8 text');
});

test.each([
  ['JSON', '// Saved by hand\n{"os": {"family": "Debian"}}'],
  ['an envelope', '{"name": "n", "values": {"os": {"family": "Debian"}}}'],
  ['YAML from Puppet', '--- !ruby/object:Puppet::Node::Facts\nname: n\nvalues:\n  os:\n    family: Debian\n'],
  ["Facter's own format", 'os => { \r\n  family => "Debian" \r\n} \r\n'],
])('facts as %s', async (_form, text) => {
  const manifest = "notify { 'result': message => $facts['os']['family'] }";
  expect((await compile({ 'facts.yaml': text, 'manifests/site.pp': manifest })).message).toBe('Debian');
});

test("Facter's output without the legacy facts gets a warning, unless they are turned off", async () => {
  const files = { 'facts.yaml': '{"facterversion": "4.3.0", "os": {"family": "Debian"}}', 'manifests/site.pp': '' };
  expect((await compile(files)).stderr).toContain('Save them with --show-legacy');
  expect((await compile(files, '--no-include_legacy_facts')).stderr).toBe('');
});

test('an empty file of facts is refused', async () => {
  expect((await compile({ 'facts.yaml': '\n', 'manifests/site.pp': '' })).stderr).toContain('file of facts is empty');
});

const messageOf = (expression: string, files: Files = {}) =>
  compile({ ...files, 'manifests/site.pp': `notify { 'result': message => ${expression} }` });

test('strings, heredocs and templates keep their line endings', async () => {
  const template = { 'modules/m/templates/t.epp': '<% $a = 1 -%>\r\na <%= $a %>\r\nb\n' };
  const { message } = await messageOf('["a\r\nb", epp(\'m/t\'), @(END)]\r\n  a\r\n  b\r\n  | END\r\n', template);
  expect(message).toEqual(['a\r\nb', 'a 1\r\nb\n', 'a\r\nb\r\n']);
});

test('bytes that are not text are carried intact', async () => {
  const { message } = await messageOf("file('m/logo')", { 'modules/m/files/logo': Buffer.from([0xff, 0, 0xfe]) });
  expect(message).toEqual({ __ptype: 'Binary', __pvalue: '/wD+' });
});

test('as in Puppet, file() drops a byte-order mark and binary_file() keeps it', async () => {
  const { message } = await messageOf("[file('m/a'), binary_file('m/a')]", { 'modules/m/files/a': '\ufeffa' });
  expect(message).toEqual(['a', { __ptype: 'Binary', __pvalue: '77u/YQ==' }]);
});

test('code that a lone carriage return leaves inside a comment is pointed out', async () => {
  const { stderr } = await compile({ 'manifests/site.pp': "# The top\rnotify { 'result': }\r" });
  expect(stderr).toContain('site.pp:1:10: A carriage return alone does not end a comment');
});

describeNeeding(['ruby'], 'ERB', () => {
  test('keeps its line endings and accents', async () => {
    const { message } = await messageOf("template('m/t')", { 'modules/m/templates/t': 'é <%= 1 %>\r\nb\n' });
    expect(message).toBe('é 1\r\nb\n');
  });
});

test('a JSON data file that is empty is an error, as in Puppet, and not a file without keys', async () => {
  const { status, stderr } = await compile({ ...SITE, 'data/common.json': '\n' }, '--enc', 'enc.yaml');
  expect(status).toBe(1);
  expect(stderr).toContain('common.json');
});
