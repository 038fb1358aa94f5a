import fs from 'node:fs';
import { expect, test } from 'vitest';
import { bunraku, stateFlags } from './support/cli.ts';
import { describeNeeding } from './support/needs.ts';
import { scratch, writeFiles, type Files } from './support/scratch.ts';

/** `@` in the settings file stands for its folder. */
function node(conf: string, files: Files = {}) {
  const root = scratch(files);
  writeFiles(root, { 'facter.conf': conf.replaceAll('@', root) });
  const run = () => bunraku(['facts', '--facter_conf', `${root}/missing:${root}/facter.conf`, ...stateFlags(root)]);
  return { root, run, facts: async () => JSON.parse((await run()).stdout) };
}

test('the blocklist takes groups, facts, their parts and files', async () => {
  const facts = await node(
    `facts : { blocklist : [ "file system", "networking", "os.selinux", "slow.sh", mine ] }
     fact-groups : { mine : [ "timezone", "kernelrelease" ] }`,
    { 'var/facts.d/slow.sh': '#!/bin/sh\necho slow=yes' },
  ).facts();
  const blocked = ['mountpoints', 'partitions', 'networking', 'fqdn', 'slow', 'timezone', 'kernelrelease'];
  expect(blocked.filter((name) => name in facts)).toEqual([]);
  expect(facts.os).toHaveProperty('family');
  expect(facts.os).not.toHaveProperty('selinux');
  expect(await node('facts.blocklist = [legacy]').facts()).not.toHaveProperty('osfamily');
});

test.each([
  ['facts { blocklist : [', 'facter.conf:1'],
  ['facts { ttls : [ { os : "3 fortnights" } ] }', "not '3 fortnights'"],
])('%s is refused', async (conf, words) => {
  expect(await node(conf).run()).toMatchObject({ status: 1, stderr: expect.stringContaining(words) });
});

describeNeeding(['ruby'], 'with Ruby facts', () => {
  test('its folders are read, and what has a time is read once in that time', async () => {
    const { root, facts } = node(
      `global { external-dir : [ "@/external" ], custom-dir : "@/custom" }
       facts { blocklist : [ never ], ttls : [ { "uptime" : 1 day }, { "pid.sh" : 30 minutes }, { "dice" : 1 hour } ] }`,
      {
        'external/pid.sh': '#!/bin/sh\necho pid=$$',
        'custom/a.rb': `Facter.add(:dice) { setcode { rand } }
          Facter.add(:copy) { setcode { Facter.value(:dice) } }
          Facter.add(:never) { setcode { exit! } }`,
      },
    );
    const first = await facts();
    const kept = { pid: first.pid, dice: first.dice, copy: first.dice, uptime_seconds: first.uptime_seconds };
    expect(Object.values(kept)).not.toContain(undefined);
    expect(await facts()).toMatchObject(kept);
    for (const name of fs.readdirSync(`${root}/var/cached_facts`))
      fs.utimesSync(`${root}/var/cached_facts/${name}`, 1, 1);
    const later = await facts();
    expect([later.pid === first.pid, later.dice === first.dice]).toEqual([false, false]);
  });
});
