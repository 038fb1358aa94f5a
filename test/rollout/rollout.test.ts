import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openStore } from '../../packages/store/src/index.ts';
import { bunraku, OWN_PROCESSES, run, stateFlags } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { expectBadCommitUndone, expectGoodCommitEverywhere, patiently, rig } from './rig.ts';

const SLOW = { timeout: 900_000 };

test('a bad commit reaches one node and is undone, and a good one outlasts a killed server', SLOW, async () => {
  const site = await rig(['web1', 'web2', 'db']);
  const heard = site.agents[2].service.lines.length;
  await expectBadCommitUndone(site, { kills: false });
  expect((await site.command('node', 'list')).stdout).toMatch(/^web1 +unchanged .* rolled back$/m);
  await expectGoodCommitEverywhere(site, 'listen 81', { kills: true });
  expect(site.agents[2].service.lines).toHaveLength(heard);
});

test(
  'it stops before any node for what the comparison shows, and can be checked, paused and aborted',
  SLOW,
  async () => {
    const site = await rig(['web1']);
    const trees = site.trees();
    const refusal = async (...flags: string[]) => {
      const { status, stdout, stderr } = await site.command('rollout', 'production', ...flags);
      expect(status).toBe(1);
      return stdout + stderr;
    };
    site.commit('listen 81', "Service['app'] -> File[$home]");
    expect(await refusal('--yes')).toMatch(/new cycle.*1 node would fail to compile or gain a cycle/s);
    site.commit('listen 81', "fail('not here')");
    expect(await refusal('--yes')).toMatch(/not here.*1 node would fail to compile/s);
    site.commit(
      'listen 81',
      `exec { 'note': command => '/bin/true', refreshonly => true, subscribe => Service['app'] }`,
    );
    expect(await refusal()).toMatch(/no undo:\n {2}Exec\[note\].*Roll this out\? .*Nothing was rolled out/s);

    const checked = await refusal('--yes', '--wait', '120', '--check', 'echo "no answer from $(cat)"; exit 3');
    expect(checked).toContain('Turning back: the check of stage 1 ended with 3: no answer from web1');
    expect(checked).toContain('Not undone on web1: Exec[note]');
    expect(site.trees()).toEqual(trees);

    await site.midStage(site.rollOut, async (command) => {
      await command.stop('SIGKILL');
      expect((await site.command('deploy', 'production')).stderr).toContain('is held by rollout 2');
      expect(await refusal('--yes')).toContain('is held by rollout 2');
      expect(await site.command('rollout', 'production', '--pause')).toMatchObject({ status: 0 });
    });
    expect((await site.command('rollout', 'production', '--abort')).stdout).toMatch(/aborted it.*1 node rolled back/s);
    expect(site.trees()).toEqual(trees);
    expect(fs.existsSync(path.join(site.agents[0].root, 'var/state/holds.json'))).toBe(false);
    expect((await site.command('deploy', '--history')).stdout).toMatch(/turn-back.*abort.*pause.*rollout.*@/s);
  },
);

test('a hold that the bad version ended comes back', SLOW, async () => {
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
  test('takes part at its next run, and goes back by the old catalog', SLOW, async () => {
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
