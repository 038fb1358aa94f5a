import { expect, test } from 'vitest';
import { site, startServer } from '../support/server.ts';

const MIB = 2 ** 20;

test('a request past its limit is refused, and the server goes on', async () => {
  const server = await startServer(site());
  const as = server.administrator;
  const routes: [string, string, number][] = [
    ['POST', '/puppet/v3/catalog/localhost', 64 * MIB],
    ['PUT', '/puppet/v3/facts/localhost', 16 * MIB],
    ['PUT', '/puppet/v3/report/localhost', 128 * MIB],
    ['PUT', `/puppet/v3/file_bucket_file/sha256/${'0'.repeat(64)}`, 128 * MIB],
    ['PUT', '/enc/v1/nodes/web1', 4 * MIB],
    ['PUT', '/puppet-ca/v1/certificate_request/web1', 64 * 1024],
  ];
  for (const [method, url, limit] of routes) {
    const { status } = await server.call(method, `${url}?environment=production`, {
      as,
      body: Buffer.alloc(limit + 1),
    });
    expect({ url, status }).toEqual({ url, status: 413 });
  }
  expect((await server.catalog('localhost', { as })).status).toBe(200);
});
