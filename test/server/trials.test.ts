import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { machine, site, startServer, titles } from '../support/server.ts';

const code = (name: string) => `
  node web { @@notify { "${name} \${facts['word']}": } if $facts['word'] == 'bad' { fail('no') } }
  node lb { Notify <<| |>> }`;

async function twoEnvironments() {
  const files = { 'manifests/site.pp': code('production'), '../branch/manifests/site.pp': code('branch') };
  const server = await startServer(site(files));
  const [web, lb] = await server.generate('web', 'lb');
  return {
    server,
    web,
    /** Both agents say in this fact that a run is noop. */
    run: async (environment: string, word: string, clientnoop: boolean) =>
      titles(
        (
          await server
            .catalog('web', { as: web, facts: { word, clientnoop }, form: { environment } })
            .then(() => server.catalog('lb', { as: lb }))
        ).json,
        'Notify',
      ),
    /** What `web` would export by its stored facts. */
    stored: async () => (await server.command('explain', 'web', 'Notify[production]')).stderr,
  };
}

test('a noop run never replaces what a real run published', async () => {
  const { run, stored, server, web } = await twoEnvironments();
  expect(await run('production', 'real', false)).toEqual(['production real']);

  expect(await run('branch', 'tried', true)).toEqual(['production real']);
  expect(await run('branch', 'bad', true)).toEqual(['production real']);
  const body = JSON.stringify({ name: 'web', values: { word: 'sent', clientnoop: true } });
  const headers = { 'Content-Type': 'application/json' };
  expect((await server.call('PUT', '/puppet/v3/facts/web?environment=branch', { as: web, body, headers })).status).toBe(
    200,
  );
  expect(await stored()).toContain('Notify[production real]');

  expect(await run('production', 'seen', true)).toEqual(['production real']);
  expect(await stored()).toContain('Notify[production seen]');
  expect(await run('branch', 'moved', false)).toEqual(['branch moved']);
});

test('noop runs publish for a node that has had no real run, in its own environment', async () => {
  const { run } = await twoEnvironments();
  expect(await run('branch', 'first', true)).toEqual(['branch first']);
  expect(await run('production', 'second', true)).toEqual(['production second']);
  expect(await run('branch', 'third', true)).toEqual(['production second']);
});

test("our agent's noop run, and its run that is rolled back, leave the exports as they were", async () => {
  const root = site();
  const file = path.join(root, 'port');
  const code = (port: number, more = '') => ({
    'manifests/site.pp': `
      node web { @@notify { 'port ${port}': } file { '${file}': content => '${port}' } ${more} }
      node default { Notify <<| |>> }`,
  });
  const server = await startServer(root, ['--autosign', 'true']);
  const web = machine('web', server);
  const collected = async () =>
    titles((await server.catalog('localhost', { as: server.administrator })).json, 'Notify');
  server.deploy(code(80));
  expect((await web.once()).status).toBe(2);

  server.deploy(code(81, "-> exec { '/bin/false': }"));
  for (const flag of ['--noop', '--rollback_on_failure', '--rollback_on_failure']) {
    await web.once(flag);
    expect([fs.readFileSync(file, 'utf8'), await collected()], flag).toEqual(['80', ['port 80']]);
  }
  await web.once();
  expect(await collected()).toEqual(['port 81']);
});
