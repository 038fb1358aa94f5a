import { expect, test } from 'vitest';
import { workbench } from './workbench.ts';

const subscriber = `exec { '/bin/touch @/refreshed': refreshonly => true, subscribe => File['@/a'] }`;

test('a resource that fails after one of its changes has succeeded sends no event', async () => {
  const bench = workbench({ a: 'old' });
  const failing = `file { '@/a': content => 'new', validate_cmd => '/bin/false %', mode => '0600' }`;
  const log = await bench.apply(`${failing} ${subscriber}`, 6, '--verbose');
  expect(log).toContain('mode changed');
  expect(log).not.toContain('Scheduling refresh');
  expect(bench.has('refreshed')).toBe(false);
});

test('a resource whose refresh fails stops its dependents', async () => {
  const bench = workbench();
  const log = await bench.apply(
    `file { '@/a': content => 'x' } ~> exec { '/bin/true': refresh => '/bin/false' } ~> exec { '/bin/touch @/b': refreshonly => true }`,
    6,
    '--verbose',
  );
  expect(log).toContain('Failed to call refresh');
  expect(bench.has('b')).toBe(false);
});

test('a change that noop withheld refreshes nothing, through a class too', async () => {
  const bench = workbench();
  const log = await bench.apply(
    `class a { file { '@/a': content => 'x', noop => true } } include a
     Class[a] ~> exec { '/bin/touch @/b': refreshonly => true } ${subscriber}`,
    0,
  );
  expect(log.match(/Exec.*Would have triggered 'refresh'/g)).toHaveLength(2);
  expect(Object.keys(bench.tree())).toEqual(['.']);
});

test('a service that has just been started is not restarted, and one that was running is', async () => {
  const bench = workbench();
  const manifest = (content: string) => `file { '@/a': content => '${content}' } ~> service { 's':
    ensure => running, provider => base, start => 'touch @/up', status => 'test -e @/up', restart => 'touch @/restarted' }`;
  await bench.apply(manifest('one'), 2);
  expect(bench.has('restarted')).toBe(false);
  await bench.apply(manifest('two'), 2);
  expect(bench.has('restarted')).toBe(true);
});
