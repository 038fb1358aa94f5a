import { expect, test } from 'vitest';
import { bunraku, stateFlags } from './support/cli.ts';
import { scratch, type Files } from './support/scratch.ts';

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

test.each([
  ['missing', 'Cannot read it'],
  ['notes.txt', 'Only .pp'],
  ['empty', 'Found no manifests'],
])('%s is not passed over in silence', async (given, words) => {
  const result = await validate({ 'notes.txt': '', 'empty/readme': '' }, given);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(words) });
});
