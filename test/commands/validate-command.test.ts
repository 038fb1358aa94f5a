import { expect, test } from 'vitest';
import { bunraku, stateFlags } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { scratch, type Files } from '../support/scratch.ts';

const validate = (files: Files, ...args: string[]) =>
  bunraku(['validate', ...args, ...stateFlags(scratch())], { cwd: scratch(files) });

const GOOD = {
  'manifests/site.pp': 'include web',
  'modules/web/manifests/init.pp': 'class web {}',
  'modules/web/templates/a.epp': '<%= 1 %>',
  'modules/web/files/served.pp': 'not code {',
  'data/common.yaml': 'a: 1',
};

test('a sound tree passes, and what a module only serves is not read', async () => {
  expect(await validate(GOOD, '.')).toEqual({
    status: 0,
    stdout: 'Checked 2 manifests, 1 template and 1 data file: 0 errors, 0 warnings\n',
    stderr: '',
  });
});

test('every faulty file is reported in one pass', async () => {
  const faulty = {
    'data/bad.json': '{\n"a" 1}',
    'data/bad.yaml': 'a: 1\n\tb: 2',
    'manifests/bad.pp': '\n\n$a = ]',
    'modules/web/manifests/misnamed.pp': 'class other {}',
    'modules/web/templates/bad.epp': 'text\n<%= ] %>',
  };
  const { status, stdout } = await validate({ ...GOOD, ...faulty }, '.', '--render-as', 'json');
  expect(status).toBe(1);
  const { problems } = JSON.parse(stdout);
  expect(problems.map(({ file }) => file)).toEqual(Object.keys(faulty));
  expect(problems.map(({ line }) => line)).toEqual([2, 2, 3, 1, 2]);
});

test('every error of a file is reported, in the order of its lines', async () => {
  const site = "class a ($b, $b) {\n  file { '/a' ensure => file }\n  $c = [1 2]\n}\nnotice(,)\n";
  const { status, stdout } = await validate({ 'site.pp': site }, 'site.pp', '--render-as', 'json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout).problems.map(({ line }) => line)).toEqual([1, 2, 3, 5]);
});

const ERB = {
  'templates/good.erb': "<%- @a.each do |b| -%>\nKöln <%= b %><%% kept %>\n<% end; raise 'never run' -%>\n",
  'templates/open.erb': '<% if @a %>\none\n',
  'templates/stray.erb': 'one\r\n<%= @a) %>\r\nthree\r\n',
};

describeNeeding(['ruby'], 'with Ruby', () => {
  test('the syntax of ERB is checked, and nothing in it is run', async () => {
    const { status, stdout } = await validate(ERB, '.', '--render-as', 'json');
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      checked: { templates: 3 },
      problems: [
        { code: 'erb-syntax-error', file: 'templates/open.erb', line: 2 },
        { code: 'erb-syntax-error', file: 'templates/stray.erb', line: 2 },
      ],
    });
  });
});

test('without Ruby, ERB does not pass for checked', async () => {
  const env = { BUNRAKU_RUBY: '/nonexistent' };
  const { stdout, stderr } = await bunraku(['validate', '.', ...stateFlags(scratch())], { cwd: scratch(ERB), env });
  expect(stdout).toContain('0 templates and 0 data files: 0 errors, 1 warning');
  expect(stderr).toContain('No ERB template is checked');
});

test.each([
  ['missing', 'Cannot read it'],
  ['notes.txt', 'Only .pp'],
  ['empty', 'Found no manifests'],
])('%s is not passed over in silence', async (given, words) => {
  const result = await validate({ 'notes.txt': '', 'empty/readme': '' }, given);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(words) });
});
