import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch, swap, writeFiles } from '../support/scratch.ts';
import { eventually, startServer, titles } from '../support/server.ts';

const WAIT = `Puppet::Functions.create_function(:'m::wait') do
  def wait(folder, name)
    return unless folder
    File.write("#{folder}/at-#{name}", '')
    sleep 0.02 until File.exist?("#{folder}/#{name}")
  end
end`;

const release = (version: number) => ({
  'environments/production/manifests/site.pp': 'include m',
  'environments/production/modules/m/lib/puppet/functions/m/wait.rb': WAIT,
  'environments/production/modules/m/files/f': `${version}`,
  'environments/production/modules/m/files/g': `${version}`,
  'environments/production/modules/m/manifests/init.pp': `class m {
    $early = file('m/f')
    m::wait($facts['gates'], 'first')
    $late = file('m/g')
    m::wait($facts['gates'], 'second')
    notify { "\${early} \${late}": }
  }`,
});

test.each([
  ['', 'stays'],
  ['environments/production', 'stays'],
  ['environments/production', 'goes back'],
  ['environments/production/modules/m', 'stays'],
  ['environments/production/modules/m/files', 'stays'],
])("a compile sees one release when the link behind 'code/%s' is swapped and %s", async (part, then) => {
  const root = scratch();
  writeFiles(path.join(root, 'conf/code'), release(1));
  const [place, current, first] = [
    path.join(root, 'conf/code', part),
    path.join(root, 'current'),
    path.join(root, '1'),
  ];
  fs.renameSync(place, first);
  swap(current, first);
  swap(place, current);
  const server = await startServer(root, ['--workers', '1']);
  const ask = async (facts: object) =>
    titles((await server.catalog('localhost', { as: server.administrator, facts })).json, 'Notify');
  expect(await ask({})).toEqual(['1 1']);

  const gates = scratch();
  const overlapping = ask({ gates });
  for (const [gate, target] of [
    ['first', path.join(scratch(release(2)), part)],
    ['second', then === 'goes back' ? first : undefined],
  ]) {
    await eventually(() => fs.statSync(path.join(gates, `at-${gate}`)));
    if (target) swap(current, target);
    writeFiles(gates, { [gate!]: '' });
  }
  const expected = [then === 'goes back' ? '1 1' : '2 2'];
  expect(await overlapping).toEqual(expected);
  expect(await ask({})).toEqual(expected);
});
