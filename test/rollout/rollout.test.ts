import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch, writeFiles } from '../support/scratch.ts';
import { expectBadCommitUndone, expectGoodCommitEverywhere, rig } from './rig.ts';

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

test('plugins alone and a served file alone are tried on one node first, and postrun follows', SLOW, async () => {
  const site = await rig(['web1', 'web2']);
  const hooks = scratch();
  const postrun = ['sh', '-c', `echo "$0" >> ${hooks}/ran`, '$modifiedenvs'];
  writeFiles(hooks, { 'r10k.yaml': JSON.stringify({ postrun, sources: { main: { remote: site.control.url } } }) });
  const rollOut = async (...more: string[]) => {
    const { exited, lines } = site.rollOut('--r10k_config', `${hooks}/r10k.yaml`, ...more);
    return `${await exited} ${lines.join('\n')}`;
  };
  const fact = 'modules/app/facts.d/app.txt';
  const withFact = () => site.agents.filter(({ root }) => fs.existsSync(`${root}/var/facts.d/app.txt`)).length;

  site.control.commit({ [fact]: 'app=1' });
  const count = `cat ${site.agents.map(({ root }) => `${root}/var/facts.d/app.txt`).join(' ')} 2>/dev/null; false`;
  expect(await rollOut('--check', count)).toMatch(/^1 .*plugins of app change.*stage: 1, 1.*ended with 1: app=1$/ms);
  expect([withFact(), fs.existsSync(`${hooks}/ran`)]).toEqual([0, false]);
  expect(await rollOut()).toMatch(/^0 .*2 nodes moved/s);
  expect(withFact()).toBe(2);

  site.control.commit({ 'modules/app/files/page': 'alone' });
  const output = await rollOut();
  expect(output).toMatch(/^0 .*source file.*stage: 1, 1.*2 nodes moved/s);
  expect(output).not.toContain('plugins');
  expect(fs.readFileSync(`${hooks}/ran`, 'utf8')).toBe('production\nproduction\n');
});
