import path from 'node:path';
import { expect, test } from 'vitest';
import { openStore } from '../../packages/store/src/index.ts';
import { report } from '../../packages/store/test/support/fixtures.ts';
import { site, startServer } from '../support/server.ts';

const NODES = 120;
const DAY_MS = 86_400_000;

test('pages hold every node once, and keep the search and the state', async () => {
  const root = site();
  const names = Array.from({ length: NODES }, (_, index) => `web${String(index).padStart(5, '0')}`);
  const store = await openStore(path.join(root, 'var/store.sqlite3'), { now: () => Date.now() - DAY_MS });
  for (const name of [...names, 'db']) await report(store, name);
  await store.close();
  const server = await startServer(root);
  const get = (query: string) => server.call('GET', `/console/?${query}`, { as: server.administrator });

  const listed = [];
  for (let page = 1; listed.length < NODES; page++) {
    const { json } = await get(`q=web&state=stale&page=${page}&format=json`);
    expect(json).toMatchObject({ total: NODES, counts: { stale: NODES, unchanged: 0 } });
    expect(json.rows).toHaveLength(Math.min(50, NODES - listed.length));
    listed.push(...json.rows.map(({ name }) => name));
  }
  expect(listed).toEqual(names);

  const { text } = await get('q=web&state=stale&page=2');
  expect(text).toContain('?q=web&#38;state=stale&#38;page=3">Next');
  expect(text.match(/class="badge stale"/g)).toHaveLength(50);
});
