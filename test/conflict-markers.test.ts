import { expect, test } from 'vitest';
import { PROJECT, run } from './support/cli.ts';

// The compiler does not see them in a page, or inside a text of several lines.
test('no file holds the markers of a merge conflict', async () => {
  const search = ['git', 'grep', '--no-index', '--exclude-standard', '-InE', '^(<{7}|>{7}) '];
  expect(await run(search, { cwd: PROJECT })).toEqual({ status: 1, stdout: '', stderr: '' });
});
