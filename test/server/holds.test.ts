import fs from 'node:fs';
import { expect, test } from 'vitest';
import { bunraku, stateFlags } from '../support/cli.ts';
import { scratch } from '../support/scratch.ts';
import { eventually, machine, site, startServer } from '../support/server.ts';

/** An agent whose catalog is `manifest`, in which `@` stands for a folder that starts with the files a and b. */
async function managed(manifest: string) {
  const out = scratch({ a: 'good', b: 'good' });
  const code = (text: string) => ({ 'manifests/site.pp': text.replaceAll('@/', `${out}/`) });
  const files = { 'modules/m/files/a': 'bad', 'modules/m/files/tree/a': 'bad' };
  const server = await startServer(site({ ...code(manifest), ...files }), ['--autosign', 'true']);
  const node = machine('web', server);
  return {
    node,
    server,
    deploy: (text: string) => server.deploy(code(text)),
    read: (...names: string[]) => names.map((name) => fs.readFileSync(`${out}/${name}`, 'utf8')).join(' '),
    report: () => node.read('var/state/last_run_report.yaml'),
    rollBack: async () => {
      expect(await bunraku(['rollback', ...stateFlags(node.root)])).toMatchObject({ status: 0 });
    },
  };
}

test('after a rollback the agent is held, until the catalog asks something else of those resources', async () => {
  const bad = `file { '@/a': content => 'bad' } file { '@/b': content => 'new' }`;
  const { node, deploy, read, report, rollBack } = await managed(bad);
  await node.test();
  await rollBack();
  expect(await node.test()).toMatchObject({ status: 0, output: expect.stringContaining('are held') });
  expect(report()).toMatch(/^held:\n- \{"run":1,.*File\[.*\/a\]/m);

  deploy(`${bad} file { '@/c': content => 'other' }`);
  await eventually(async () => expect(await node.test()).toMatchObject({ status: 2 }));
  expect(read('a', 'b', 'c')).toBe('good good other');

  // A trial of mended code lifts nothing.
  deploy(bad.replace('bad', 'mended'));
  await eventually(async () => expect((await node.test('--noop')).output).toContain('hold after the rollback'));
  expect(node.read('var/state/holds.json')).toContain('File[');
  await node.test();
  expect(read('a', 'b')).toBe('mended new');
  expect(report()).not.toContain('held:');
});

test.each([
  `file { '@/b': source => '@/a' }`,
  `concat_file { '@/b': } concat_fragment { 'f': target => '@/b', source => 'file://@/a' }`,
])('a source that the rollback itself restored does not lift the hold on %s', async (copy) => {
  const { node, read, rollBack } = await managed(`file { '@/a': content => 'bad' } -> ${copy}`);
  await node.test();
  expect(read('a', 'b')).toBe('bad bad');
  await rollBack();
  await node.test();
  expect(read('a', 'b')).toBe('good good');
});

test('agent --enable lifts the hold', async () => {
  const { node, read, rollBack } = await managed(`file { '@/a': content => 'bad' }`);
  await node.test();
  await rollBack();
  await node.run('--enable');
  await node.test();
  expect(read('a')).toBe('bad');
});

test.each([
  `file { '@/a': source => 'puppet:///modules/m/a' }`,
  `file { '@/': source => 'puppet:///modules/m/tree', recurse => remote }`,
  `concat_file { '@/a': } concat_fragment { 'f': target => '@/a', source => 'puppet:///modules/m/a' }`,
])('a mended source lifts the hold on %s', async (manifest) => {
  const { node, server, read, rollBack } = await managed(manifest);
  await node.test();
  expect(read('a')).toBe('bad');
  await rollBack();
  await node.test();
  expect(read('a')).toBe('good');
  server.deploy({ 'modules/m/files/a': 'mended', 'modules/m/files/tree/a': 'mended' });
  await eventually(async () => expect(await node.test()).toMatchObject({ status: 2 }));
  expect(read('a')).toBe('mended');
});

test('a file that differs on every run does not lift the hold on the others', async () => {
  const clock = `file { '@/b': content => Timestamp().strftime('%s.%N') }`;
  const { node, deploy, read, rollBack } = await managed(clock);
  for (const _ of [1, 2]) await node.test();
  deploy(`${clock} file { '@/a': content => 'bad' }`);
  await eventually(async () => expect((await node.test()) && read('a')).toBe('bad'));
  await rollBack();
  expect(await node.test()).toMatchObject({ status: 2 });
  expect(read('a')).toBe('good');
});

test('--rollback_on_failure holds nothing, and its report says what was undone', async () => {
  const { node, read, report } = await managed(`file { '@/a': content => 'bad' } -> exec { '/bin/false': }`);
  for (const run of [1, 2]) {
    expect(await node.test('--rollback_on_failure')).toMatchObject({ status: 6 });
    expect(read('a')).toBe('good');
    expect(report()).toMatch(new RegExp(`^rollback:\\n  run: ${run}\\n[^]*  restored: 1\\n.*"outcome":"ran"`, 'm'));
  }
});
