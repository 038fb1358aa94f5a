import fs from 'node:fs';
import path from 'node:path';
import Libsql from 'libsql';
import { expect, test, vi } from 'vitest';
import { archiveOf, nodeEntries } from '../../packages/store/test/support/puppetdb-export.ts';
import { bunraku, stateFlags } from '../support/cli.ts';
import { scratch } from '../support/scratch.ts';
import { eventually, machine, reportOf, site, startServer, titles } from '../support/server.ts';

const REPORT = '/puppet/v3/report/localhost?environment=production';

test("when the store's thread dies, another takes its place", async () => {
  const preload = `const { isMainThread } = require('node:worker_threads');
    if (isMainThread) process.once('worker', (first) =>
      process.on('SIGWINCH', () => first.terminate().then(() => console.log('ended'))));`;
  vi.stubEnv('NODE_OPTIONS', `--require ${scratch({ 'preload.cjs': preload })}/preload.cjs`);
  const server = await startServer(site()).finally(() => vi.unstubAllEnvs());
  const send = () => server.call('PUT', REPORT, { as: server.administrator, body: reportOf('localhost') });
  expect((await send()).status).toBe(200);
  server.child.kill('SIGWINCH');
  await eventually(() => expect(server.lines).toContain('ended'));
  expect((await send()).status).toBe(200);
  expect((await server.call('GET', '/status/v1/simple')).status).toBe(200);
});

test('a locked database delays only the requests that write, and a lost one fails the status', async () => {
  const server = await startServer(site());
  const as = server.administrator;
  const file = path.join(server.root, 'var/store.sqlite3');
  const holder = new Libsql(file);
  holder.exec('begin immediate');
  let isAnswered = false;
  const writes = [server.catalog('localhost', { as }), server.call('PUT', REPORT, { as, body: reportOf('localhost') })];
  void Promise.race(writes).then(() => (isAnswered = true));
  for (const url of ['/status/v1/simple', '/puppet-ca/v1/certificate/localhost', '/console/', '/metrics']) {
    expect((await server.call('GET', url, { as })).status).toBe(200);
  }
  expect(isAnswered).toBe(false);
  holder.exec('rollback');
  holder.close();
  expect((await Promise.all(writes)).map(({ status }) => status)).toEqual([200, 200]);

  fs.rmSync(file);
  expect(await server.call('GET', '/status/v1/simple')).toMatchObject({ status: 503, text: 'error' });
});

test('an operator finds why a node failed, and then forgets it', async () => {
  const manifest = `node web { exec { '/bin/false': } -> notify { 'after': } @@notify { 'peer': } } node default { Notify <<| |>> }`;
  const server = await startServer(site({ 'manifests/site.pp': manifest }), ['--autosign', 'true']);
  const as = server.administrator;
  const web = machine('web', server);
  await web.test();
  expect((await server.call('GET', '/metrics', { as })).text).toContain('bunraku_nodes{state="failed"} 1\n');
  expect((await server.command('report', 'web')).stdout).toMatch(
    /^web: failed .*\n.*\n\nFailed:\n {2}Exec\[\/bin\/false\] returns: .*returned 1.*\n +at .*site.pp:1\n[^]*Skipped:\n {2}Notify\[after\]/,
  );
  server.deploy({ 'manifests/site.pp': `${manifest} if $trusted[certname] == web { fail('No such site') }` });
  await web.test();
  expect((await server.command('report', 'web')).stdout).toMatch(/\n\nErrors:\n.*No such site/);
  expect((await server.command('report', 'web', '--back', '2')).stderr).toContain('only 2 reports of web');
  expect((await server.command('node', 'show', 'we')).stderr).toContain('Did you mean web?');
  const { stdout: shown } = await server.command('node', 'show', 'web', '--render-as', 'json');
  expect(JSON.parse(shown)).toMatchObject({ state: 'failed', certificate: 'signed', exports: 1, runs: [{}, {}] });

  const [other] = await server.generate('other');
  await server.catalog('other', { as: other });
  expect((await server.command('ca', 'clean', 'web', 'other')).stderr).toMatch(
    /^Warning: web still has 1 live export[^\n]*\n$/,
  );
  const [again] = await server.generate('spare');
  expect(await server.command('node', 'purge', 'web', 'spare', 'absent')).toMatchObject({
    status: 1,
    stdout: 'Purged web\nPurged spare and cleaned its certificate\n',
  });
  expect((await server.command('report', 'web')).stderr).toContain("There is no node 'web'");
  expect(titles((await server.catalog('localhost', { as })).json, 'Notify')).toEqual([]);
  await eventually(async () => expect((await server.catalog('spare', { as: again })).status).toBe(403));
});

test('a running PuppetDB is read through its queries, which a server here also answers', async () => {
  const server = await startServer(site(), ['--report_ttl', '0']);
  const archive = archiveOf({ ...nodeEntries('web', 20), ...nodeEntries('old', 21), ...nodeEntries('gone', 2) });
  expect((await server.command('import', 'puppetdb', archive)).stdout).toMatch(
    /3 catalogs, 2 exports and 6 reports.*\nInactive.*: gone\n$/,
  );
  await server.command('node', 'deactivate', 'old');

  const root = scratch({ 'conf/code/environments/production/manifests/site.pp': 'File <<| |>>' });
  const copy = (...args: string[]) => bunraku([...args, ...stateFlags(root)]);
  const url = `https://localhost:${server.port}`;
  const importAs = (certname: string, address = url) =>
    bunraku([
      'import',
      'puppetdb',
      address,
      '--certname',
      certname,
      '--vardir',
      `${root}/var`,
      '--confdir',
      `${root}/conf`,
      '--ssldir',
      `${server.root}/ssl`,
    ]);
  await server.generate('stranger');
  expect((await importAs('stranger')).stderr).toContain('answered 403');
  expect((await importAs('absent')).stderr).toContain('needs a client certificate');
  expect((await importAs('localhost')).stdout).toMatch(
    /3 catalogs, 1 export and 6 reports.*\nInactive.*: gone, old\n$/,
  );
  expect((await importAs('localhost', `${url}/pdb/query/v4`)).stdout).toContain('Left out 12 documents');

  for (const entity of ['facts', 'resources', 'edges', 'events[certname, property, old_value, new_value]', 'nodes']) {
    const query = `${entity} { node_state = "any" }`;
    const answers = await Promise.all([copy('query', query), server.command('query', query)]);
    const [ours, theirs] = answers.map(({ stdout }) =>
      JSON.parse(stdout)
        .map((row) => JSON.stringify(row))
        .sort(),
    );
    expect(ours).toEqual(theirs);
    expect(ours).not.toEqual([]);
  }
  expect(titles(JSON.parse((await copy('compile', 'web2', '--render-as', 'json')).stdout), 'File')).toEqual([
    '/web/20',
  ]);
  expect((await copy('report', 'web')).stdout).toContain('Dependency \\u{1b}[2Jfailed');
});
