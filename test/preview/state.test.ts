import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { bunraku, CLI, stateFlags } from '../support/cli.ts';
import { scratch } from '../support/scratch.ts';
import { eventually } from '../support/server.ts';
import { SIDES, twoEnvironments, withManifest } from './support.ts';

const KEEP = `Puppet::Functions.create_function(:'m::keep') do
  def keep(name, value, folder = Puppet[:vardir])
    file = File.join(folder, 'kept', name)
    File.write(file, value) unless File.exist?(file)
    File.read(file)
  end
end`;

const contents = (folder: string) =>
  (fs.readdirSync(folder, { recursive: true }) as string[]).sort().map((name) => {
    const file = path.join(folder, name);
    return [name, fs.statSync(file).isFile() && fs.readFileSync(file, 'utf8')];
  });

test('functions read the state in vardir, and what they write does not reach it', async () => {
  const { root, run } = twoEnvironments(
    { 'manifests/site.pp': '', 'modules/m/lib/puppet/functions/m/keep.rb': KEEP },
    {
      'manifests/site.pp': `notify { "\${settings::vardir}/x":
        message => [m::keep('old', 'made'), m::keep('new', 'made'), m::keep('other', 'made', $settings::vardir)] }`,
    },
    { 'var/kept/old': 'live' },
  );
  const vardir = path.join(root, 'var');
  const before = contents(vardir);
  const { stdout } = await run('diff', 'n', ...SIDES);
  expect(stdout).toContain(`+ Notify[${vardir}/x]  (manifests/site.pp:1)\n+   message => ['live', 'made', 'made']`);
  expect(contents(vardir)).toEqual(before);

  const inStaging = ['--environment', 'staging'];
  expect((await run('explain', 'n', `Notify[${vardir}/x]`, ...inStaging)).stdout).toContain("['live', 'made', 'made']");
  expect((await run('graph', 'n', ...inStaging)).status).toBe(0);
  expect(contents(path.join(vardir, 'kept'))).toEqual([['old', 'live']]);
});

test('Ctrl-C ends a compile at once, and leaves no copy of vardir', async () => {
  const { root } = withManifest("warning('begun')", 'Integer[1, 9000].each |$a| { Integer[1, 9000].each |$b| { } }');
  const temporary = scratch();
  const flags = [...stateFlags(root), '--environmentpath', 'environments', '--facts', 'facts.json'];
  const child = spawn(CLI[0], [CLI[1], 'graph', 'n', ...flags], {
    cwd: root,
    env: { ...process.env, TMPDIR: temporary },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stderr, 'data');
  expect(fs.readdirSync(temporary)).toHaveLength(1);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  await eventually(() => expect(fs.readdirSync(temporary)).toEqual([]));
});

test('diff keeps parsed code apart by its format, so that an upgrade does not read the old', async () => {
  const { root } = twoEnvironments({ 'manifests/site.pp': 'notify { a: }' }, {});
  const flags = [...SIDES, ...stateFlags(root), '--environmentpath', 'environments', '--facts', 'facts.json'];
  await bunraku(['diff', 'n', ...flags], { cwd: root, env: { ...process.env, XDG_CACHE_HOME: `${root}/cache` } });
  expect(fs.readdirSync(`${root}/cache/bunraku/parsed`)).toEqual([expect.stringMatching(/^parsed-v\d+$/)]);
});
