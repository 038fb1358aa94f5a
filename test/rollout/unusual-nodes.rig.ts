import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openStore } from '../../packages/store/src/index.ts';
import { bunraku, OWN_PROCESSES, run, stateFlags } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { patiently, rig } from './rig.ts';

test('a hold that the bad version ended comes back', async () => {
  const site = await rig(['web1']);
  site.commit('listen 80', `file { "\${home}/extra": content => 'one' }`);
  await site.command('deploy', 'production');
  await site.command('run', '--wait', '120', 'web1');
  await bunraku(['rollback', ...site.agents[0].flags]);
  const trees = site.trees();
  site.commit('listen 80', `file { "\${home}/extra": content => 'two' }`);
  const { lines, exited } = site.rollOut('--check', `grep two ${site.out}/web1/extra; false`);
  expect(await exited).toBe(1);
  expect(lines.join('\n')).toContain('ended with 1: two');
  expect(site.trees()).toEqual(trees);
  expect(await site.nodes()).toMatchObject([{ held: 1 }]);
});

describeNeeding(['puppet'], "Puppet's own agent", () => {
  test('takes part at its next run, and goes back by the old catalog', async () => {
    const site = await rig(['db']);
    const target = ['--server', 'localhost', '--serverport', String(site.servers[0].port), '--certname', 'web1'];
    const command = [...OWN_PROCESSES, 'puppet', 'agent', '--test', ...stateFlags(scratch()), ...target];
    expect(await run(command)).toMatchObject({ status: 2 });
    site.commit('broken');
    const { lines, exited } = site.rollOut();
    const store = await openStore(path.join(site.servers[0].root, 'var/store.sqlite3'));
    onTestFinished(() => store.close());
    await patiently(async () => expect(await store.rollouts.nodes(1)).toMatchObject([{ state: 'moving' }]));
    expect(await run(command)).toMatchObject({ status: 6 });
    expect(await exited).toBe(1);
    expect(lines.join('\n')).toMatch(
      /1 node cannot be told to run.*web1: Service\[app\].*goes back by the old catalog/s,
    );
    expect(await run(command)).toMatchObject({ status: 2 });
    expect(site.running('web1')).toBe('listen 80 on web1\n');
  });
});
