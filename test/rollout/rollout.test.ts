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

test('a first node on which an old failure holds the change back lets it reach only one more', SLOW, async () => {
  const site = await rig(['web1', 'web2', 'web3']);
  const code = (
    mode: string,
  ) => `exec { 'pre': command => '/bin/false', onlyif => "/usr/bin/test \${trusted[certname]} = web1" }
    -> exec { 'later': command => '/bin/false', onlyif => '/bin/${mode}' }`;
  site.commit('listen 80', code('false'));
  expect(await site.command('deploy', 'production')).toMatchObject({ status: 0 });
  site.commit('listen 80', code('true'));
  const heard = site.agents[2].service.lines.length;
  const { status, stdout } = await site.command('rollout', 'production', '--yes', '--wait', '120');
  expect(stdout).toMatch(
    /web1 has the new version \(it did not apply Exec\[later\]\).*Turning back: web2: Exec\[later\]/s,
  );
  expect([status, site.agents[2].service.lines.length]).toEqual([1, heard]);
});

test('a collector is judged again after a later export, and what tidy removed is named', SLOW, async () => {
  const site = await rig(['web1', 'web2']);
  const code = (word: string) => `file { "\${home}/own": content => '${word}' }
    @@file { "${site.out}/from-\${trusted[certname]}": content => '${word}', validate_cmd => '/bin/grep good %', tag => $trusted[certname] }
    if $trusted[certname] == web1 { File <<| tag == web2 |>> }`;
  const tidy = `tidy { "\${home}/stray": }`;
  site.commit('listen 80', code('good'));
  await site.command('deploy', 'production');
  for (const node of ['web2', 'web1']) await site.command('run', '--wait', '120', node);
  fs.writeFileSync(`${site.out}/web1/stray`, '');
  site.commit('listen 80', code('bad') + tidy);
  const { status, stdout } = await site.command('rollout', 'production', '--yes', '--wait', '120');
  expect(stdout).toMatch(/no undo:\n {2}Tidy.*Turning back: web1: File\[\S*from-web2\].*Not undone on web1: Tidy\[/s);
  expect(status).toBe(1);
});
