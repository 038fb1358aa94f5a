import path from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT, run } from './support/cli.ts';
import { scratch } from './support/scratch.ts';

/** Checks a workspace with one package, whose `src` holds `sources`. */
function check(name: string, sources: Record<string, string>, ...dependencies: string[]) {
  const root = scratch({
    [`packages/${name}/package.json`]: JSON.stringify({
      dependencies: Object.fromEntries(dependencies.map((each) => [each, '*'])),
    }),
    ...Object.fromEntries(Object.entries(sources).map(([file, text]) => [`packages/${name}/src/${file}`, text])),
    'apps/cli/package.json': '{}',
    'apps/cli/src/b.ts': '',
  });
  return run([process.execPath, path.join(PROJECT, 'scripts/check-imports.js'), root]);
}

const PASSES = { status: 0, stdout: '', stderr: '' };
const refusal = (words: string) => ({ status: 1, stderr: expect.stringMatching(words) });

test('imports within the borders pass', async () => {
  const source = "import fs from 'node:fs';\nimport { a } from '@bunraku/values/yaml';\nexport * from './b.ts';";
  expect(await check('agent', { 'a.ts': source }, '@bunraku/values')).toEqual(PASSES);
});

test.each([
  ['agent', "import type {\n  A,\n} from '@bunraku/compiler';", 'may not be imported'],
  ['agent', "const a = await import('@bunraku/compiler/lookup');", 'may not be imported'],
  ['agent', "export { a } from '../../compiler/src/index.ts';", 'is outside'],
  ['agent', "import 'express';", 'is not among the dependencies'],
  ['compiler', "import fs from 'fs/promises';", 'may not be imported'],
  ['compiler', "const fs = process.getBuiltinModule('node:fs');", 'may not be imported'],
  ['compiler', "import { diskHost } from '@bunraku/host/disk';", 'may not be imported'],
  ['compiler', "import { problem, readSource } from '@bunraku/values';", 'may not read files'],
  ['store', "import http from 'node:http';", 'may not be imported'],
  ['server', "import { sql } from 'kysely';", 'may not be imported'],
])('in %s, %j is refused', async (name, source, words) => {
  expect(await check(name, { 'a.ts': `\n${source}` })).toMatchObject(refusal(`a.ts:2: .* ${words}`));
});

test('a dependency that nothing imports is refused', async () => {
  expect(await check('agent', { 'a.ts': "import 'tar-fs';" }, 'tar-fs', 'tar')).toMatchObject(
    refusal("'tar' is a dep"),
  );
});

test.each([
  ['two folders, through different files', { 'a/x.ts': "import '../b/x.ts';", 'b/y.ts': "export * from '../a/y.ts';" }],
  ['a folder and a file', { 'a/x.ts': "await import('../b.ts');", 'b.ts': "import { type X } from './a/x.ts';" }],
  [
    'folders further down',
    { 'a/b/x.ts': "import '../c/x.ts';", 'a/c/x.ts': "import '../d.ts';", 'a/d.ts': "import './b/x.ts';" },
  ],
])('a circle between %s is refused, with each import in it', async (_what, sources) => {
  const { status, stderr } = await check('agent', sources);
  expect(status).toBe(1);
  expect(stderr.match(/in a circle/g)).toHaveLength(1);
  for (const file of Object.keys(sources)) expect(stderr).toContain(`src/${file}:1: `);
});

test('types may be imported in a circle, and so may the files of one folder', async () => {
  const sources = {
    'a/x.ts': "import '../b/x.ts';\nimport './y.ts';",
    'a/y.ts': "import './x.ts';",
    'b/x.ts': "import type { X } from '../a/x.ts';",
  };
  expect(await check('agent', sources)).toEqual(PASSES);
});
