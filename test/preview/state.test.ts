import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { SIDES, twoEnvironments } from './support.ts';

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
