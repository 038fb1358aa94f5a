import { expect, test } from 'vitest';
import { SIDES, twoEnvironments } from './support.ts';

const code = (port: number, tag = 'lb') => ({
  'manifests/site.pp': `
    define backend ($port) { @@notify { "watch \${title}": message => $port } }
    node /^web/ { @@backend { $trusted['certname']: port => ${port}, tag => '${tag}' } }
    node lb { Backend <<| tag == 'lb' and title != 'web2' |>> }
    node monitor { Notify <<| |>> }
    node db { Host <<| |>> }`,
});

async function published(edits: ReturnType<typeof code>) {
  const site = twoEnvironments(code(80), edits);
  for (const node of ['web1', 'web2', 'lb', 'monitor', 'db']) await site.run('compile', node, '--publish');
  return site;
}

test('a changed export shows on its collectors, and on theirs', async () => {
  const { withStoredFacts } = await published(code(81));
  const all = await withStoredFacts('diff', '--all', ...SIDES);
  expect(all.stdout).toContain('5 nodes: 4 changed, 1 unchanged');
  expect(all.stdout).toMatch(/1 node: monitor\n~ Notify\[watch web1\].*\n- +message => 80\n\+ +message => 81\n\n/);

  const alone = await withStoredFacts('diff', 'lb', ...SIDES);
  expect(alone.stdout).toMatch(/~ Backend\[web1\].*\n- +port => 80\n\+ +port => 81\n/);
  expect(alone.stdout).toContain('1 node: 1 changed');
});

test('an export that no longer matches leaves its collector', async () => {
  const { withStoredFacts } = await published(code(80, 'other'));
  expect((await withStoredFacts('diff', '--all', ...SIDES)).stdout).toMatch(/1 node: lb\n(.*\n)*- Backend\[web1\]/);
});

test('with no store, nodes collect from those that are compared with them', async () => {
  const { stdout } = await twoEnvironments(code(80), code(81)).run('diff', 'lb', 'web1', ...SIDES);
  expect(stdout).toMatch(/1 node: lb\n~ Backend\[web1\]/);
});

test('exports that never settle fail their nodes', async () => {
  const growing = `
    $me = $trusted['certname']
    define step ($by) { @@step { "\${title}+": by => $::me } }
    @@step { $me: by => $me }
    Step <<| by != $me |>>`;
  const { run } = twoEnvironments({ 'manifests/site.pp': growing }, {});
  expect(await run('diff', 'a', 'b', ...SIDES)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('still changing'),
  });
});
