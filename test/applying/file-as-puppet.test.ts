import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { describeNeeding } from '../support/needs.ts';
import { workbench } from './workbench.ts';

test('a content that is a checksum comes from the bucket, and is never written as text', async () => {
  const bench = workbench({ a: 'old' });
  const checksum = `{sha256}${createHash('sha256').update('old').digest('hex')}`;
  const manifest = `file { '@/a': content => '${checksum}', backup => puppet }`;
  await bench.apply(manifest, 0);
  bench.write({ a: 'other' });
  expect(await bench.apply(manifest, 4)).toContain('bucket does not have');
  bench.write({ a: 'old' });
  await bench.apply(`file { '@/a': content => '{SSHA}new', backup => puppet }`, 2);
  await bench.apply(manifest, 2);
  expect(bench.read('a')).toBe('old');
  await bench.apply(`file { '@/a': content => Binary('${checksum}', '%s') }`, 2);
  expect(bench.read('a')).toBe(checksum);
});

describeNeeding(['isolation'], 'as root', () => {
  test('the log names an owner and a group, and the report numbers them', async () => {
    const bench = workbench({ a: '' });
    expect(await bench.apply(`file { '@/a': owner => daemon, group => bin }`, 2)).toContain("'root' to 'daemon'");
    const { events } = bench.report().resource_statuses[`File[${bench.at('a')}]`];
    expect(events).toMatchObject([
      { previous_value: 0, desired_value: 1 },
      { previous_value: 0, desired_value: 2 },
    ]);
  });
});
