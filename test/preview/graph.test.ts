import { expect, test } from 'vitest';
import { withManifest } from './support.ts';

const CYCLE = [
  "class outer { notify { 'n': }",
  '  contain inner }',
  "class inner { file { '/d/f': } }",
  "file { '/d':",
  "  require => Exec['/bin/true'] }",
  "exec { '/bin/true': } include inner, outer",
  "Class['outer'] ~> Exec['/bin/true']",
];

test('compile warns of a cycle with the line of each edge', async () => {
  const { status, stdout, stderr } = await withManifest(...CYCLE).run('compile', 'n');
  expect([status, JSON.parse(stdout).name]).toEqual([0, 'n']);
  expect(stderr).toMatch(/^Warning: Found a dependency cycle/);
  expect(stderr).toMatch(/File\[\/d\] => File\[\/d\/f\]: autorequire .*site.pp:3:/);
  expect(stderr).toMatch(/Class\[Outer\] contains Class\[Inner\] .*site.pp:2:/);
  expect(stderr).toMatch(/Class\[Outer\] => Exec\[\/bin\/true\]: .*site.pp:7:/);
  expect(stderr).toMatch(/Exec\[\/bin\/true\] => File\[\/d\]: require .*site.pp:5:/);
});

test('a class that contains itself is a cycle', async () => {
  const { status, stderr } = await withManifest('class a { contain a } include a').run('compile', 'n');
  expect(status).toBe(0);
  expect(stderr).toContain('(Class[A] => Class[A])');
  expect(stderr).toContain('Class[A] contains Class[A]');
});

test('--check makes a cycle an error, and passes a catalog without one', async () => {
  const failed = await withManifest(...CYCLE).run('compile', 'n', '--check');
  expect(failed).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/^Error: Found a dep/) });
  expect((await withManifest(...CYCLE.slice(0, -1)).run('compile', 'n', '--check')).status).toBe(0);
});

/** The arrows of a DOT text, between the first lines of their boxes. */
function arrowsIn(dot: string) {
  const labels = new Map([...dot.matchAll(/(n\d+) \[label="(.*?)\\l/g)].map(([, id, label]) => [id, label]));
  return [...dot.matchAll(/(n\d+) -> (n\d+)/g)].map(([, from, to]) => `${labels.get(from)} ${labels.get(to)}`);
}

const CHAIN = [
  "class a { notify { 'a': before => [Notify['b'], Notify['c']] } }",
  "class b { notify { 'b': before => Notify['c'] } }",
  "class c { notify { ['c', 'free', 'also \"free\" <&>']: } }",
  'include a, b, c',
];

test('classes are joined by their resources, without implied arrows', async () => {
  const { run } = withManifest(...CHAIN);
  expect(arrowsIn((await run('graph', 'n')).stdout)).toEqual(['a b', 'b c']);
  expect(arrowsIn((await run('graph', 'n', '--all-arrows')).stdout)).toEqual(['a b', 'a c', 'b c']);
});

test('a focus keeps its neighbours only', async () => {
  const { stdout } = await withManifest(...CHAIN).run('graph', 'n', '--focus', 'a');
  expect(arrowsIn(stdout)).toEqual(['Notify[a] Notify[b]', 'Notify[a] Notify[c]']);
  expect(stdout).not.toContain('free');
});

test('titles stay text in SVG, and a cycle is red', async () => {
  const svg = async (lines: string[]) =>
    (await withManifest(...lines).run('graph', 'n', '--by', 'resource', '--render-as', 'svg')).stdout;
  const [chain, cycle] = [await svg(CHAIN), await svg(CYCLE)];
  expect(chain).toContain('>Notify[also &quot;free&quot; &lt;&amp;&gt;]</text>');
  expect([chain, cycle].map((picture) => picture.includes('#d1242f'))).toEqual([false, true]);
});
