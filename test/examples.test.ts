import { expect, test } from 'vitest';
import { bunraku, PROJECT } from './support/cli.ts';
import { scratch } from './support/scratch.ts';
import { titles } from './support/server.ts';

test("the example site gives a web server its role, and a gateway that server's export", async () => {
  const root = scratch({ 'facts.json': '{"os":{"family":"RedHat"}}' });
  const compile = async (...args: string[]) => {
    const flags = ['--confdir', `${PROJECT}/examples`, '--vardir', `${root}/var`, '--facts', `${root}/facts.json`];
    const result = await bunraku(['compile', ...args, ...flags, '--strict=error', '--strict_variables']);
    expect(result).toMatchObject({ status: 0, stderr: '' });
    return JSON.parse(result.stdout);
  };
  const backend = '/etc/nginx/backends/node.example.com.conf';
  const file = (catalog, name: string) => catalog.resources.find(({ title }) => title === name)?.parameters;

  const web = await compile('node.example.com', '--publish');
  expect(titles(web, 'User')).toEqual(['deploy', 'backup-operator']);
  expect(file(web, '/etc/app.yaml')).toMatchObject({ group: 'nginx', content: { __ptype: 'Deferred' } });
  expect(file(web, backend)).toBeUndefined();
  expect(file(await compile('gateway.example.com'), backend).content).toBe('server node.example.com:8081;\n');
});
