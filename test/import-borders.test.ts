import path from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT, run } from './support/cli.ts';
import { scratch } from './support/scratch.ts';

function check(source: string) {
  const root = scratch({
    'packages/agent/package.json': '{"dependencies":{"@bunraku/values":"*","@bunraku/compiler":"*"}}',
    'packages/agent/src/a.ts': source,
    'apps/cli/package.json': '{}',
    'apps/cli/src/b.ts': '',
  });
  return run([process.execPath, path.join(PROJECT, 'scripts/check-imports.js'), root]);
}

test('imports within the borders pass', async () => {
  const source = "import fs from 'node:fs';\nimport { a } from '@bunraku/values/yaml';\nexport * from './b.ts';";
  expect(await check(source)).toEqual({ status: 0, stdout: '', stderr: '' });
});

test.each([
  ["import type {\n  A,\n} from '@bunraku/compiler';", 'may not be imported'],
  ["const a = await import('@bunraku/compiler/lookup');", 'may not be imported'],
  ["export { a } from '../../compiler/src/index.ts';", 'is outside'],
  ["import 'express';", 'is not among the dependencies'],
])('%j is refused', async (source, words) => {
  expect(await check(`\n${source}`)).toMatchObject({ status: 1, stderr: expect.stringMatching(`a.ts:2: .* ${words}`) });
});
