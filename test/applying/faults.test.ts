import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CLI, run, stateFlags } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { treeOf } from '../support/tree.ts';
import { workbench } from './workbench.ts';

const KILLS = 100;
const BIG = 400_000;
const numbers = [0, 1, 2, 3];

const START = Object.fromEntries(
  numbers.flatMap((n) => [
    [`small${n}`, `old ${n}`],
    [`big${n}`, Buffer.alloc(BIG, `old${n}`)],
    [`access${n}`, 'same'],
    [`to-link${n}`, 'old'],
    [`to-folder${n}`, 'old'],
    [`tree${n}/a`, 'a'],
    [`tree${n}/sub/b`, Buffer.alloc(40_000, 'b')],
  ]),
);

const manifest = (source: string) => `
  [${numbers.join(', ')}].each |$n| {
    file { "@/small$n": content => "new $n", mode => '0600' }
    file { ["@/big$n", "@/new-big$n"]: source => '${source}' }
    file { "@/access$n": mode => '0640' }
    file { "@/to-link$n": ensure => link, target => "small$n" }
    file { ["@/to-folder$n", "@/folder$n"]: ensure => directory }
    file { ["@/to-folder$n/a", "@/folder$n/a", "@/folder$n/b"]: content => 'inner' }
    file { "@/tree$n": ensure => absent, force => true }
  }`;

type Tree = Record<string, string>;

/**
 * The files that are neither as they were nor as they should be. A version being prepared has a name of its own. The
 * mode is a change of its own, which is still made on the old content when the new cannot be written.
 */
function halfWritten(tree: Tree, before: Tree, after: Tree) {
  const withNewMode = (name: string) => before[name]?.replace(/^file \d+/, /^file \d+/.exec(after[name])?.[0] ?? '$&');
  return Object.keys(tree).filter(
    (name) =>
      tree[name].startsWith('file') &&
      !name.endsWith('.bunraku-new') &&
      ![before[name], withNewMode(name), after[name]].includes(tree[name]),
  );
}

async function prepared() {
  const bench = workbench(START);
  const source = path.join(bench.root, 'source');
  fs.writeFileSync(source, Buffer.alloc(BIG, 'new'));
  const before = bench.tree();
  const changes = (await bench.apply(manifest(source), 2)).split('\n').filter((line) => line.includes('/Stage')).length;
  const after = bench.tree();
  await bench.rollBack(0);
  return { bench, site: bench.manifestFile(manifest(source)), before, after, changes };
}

test('a run that makes hundreds of files is rolled back after a power cut took the end of its journal', async () => {
  const bench = workbench();
  await bench.apply(`Integer[1, 300].each |$n| { file { "@/$n": content => "$n" } }`, 2);
  // What had been synced is the log up to the note of the paths to come; the machine has restarted since.
  const log = path.join(bench.root, 'var/state/journal/1/log.jsonl');
  const lines = fs.readFileSync(log, 'utf8').split('\n');
  const synced = lines.slice(0, lines.findIndex((line) => line.includes('"foreseen"')) + 1);
  fs.writeFileSync(log, `${synced.join('\n').replace(/"boot":"[^"]*"/, '"boot":"earlier"')}\n\0\0\0`);
  fs.truncateSync(bench.at('200'));
  expect(await bench.rollBack(0)).toContain('300 restored');
  expect(Object.keys(bench.tree())).toEqual(['.']);
});

test(
  `after SIGKILL at ${KILLS} moments no file is half written, and rollback restores the start`,
  { timeout: 900_000 },
  async () => {
    const { bench, site, before, after, changes } = await prepared();
    const moment = fc.record({ line: fc.nat(changes - 2), microseconds: fc.nat(3000) });
    let cutShort = 0;
    for (const { line, microseconds } of fc.sample(fc.noBias(moment), { seed: 1, numRuns: KILLS })) {
      const { child, ended } = bench.start('apply', site);
      let lines = -1;
      child.stdout.on('data', (text: Buffer) => {
        if ((lines += text.toString().split('\n').length - 1) < line || child.killed) return;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, microseconds / 1000);
        child.kill('SIGKILL');
      });
      await ended;
      const tree = bench.tree();
      expect(halfWritten(tree, before, after)).toEqual([]);
      if ([before, after].every((whole) => JSON.stringify(whole) !== JSON.stringify(tree))) cutShort++;
      await bench.rollBack(0);
      expect(bench.tree(), `killed ${microseconds} µs after line ${line}`).toEqual(before);
    }
    expect(cutShort, 'kills that fell between the first change and the last').toBeGreaterThan(KILLS / 2);
  },
);

describeNeeding(['isolation'], 'on a full disk', () => {
  const cases = ['out', 'out and var', 'var'].flatMap((full) =>
    [0, 70, 300, 900, 1200].map((spare) => ({ full, spare })),
  );

  test.each(cases)('with $spare kB left for $full, nothing is half written or lost', async ({ full, spare }) => {
    const { bench, site, before, after } = await prepared();
    const command = (...args: string[]) => [...CLI, ...args, ...stateFlags(bench.root)].join(' ');
    const script = `
      mkdir disk; mount -t tmpfs -o size=8m tmpfs disk; rm -r var; mkdir var
      for folder in ${full.replace('and', '')}; do cp -a $folder disk/; mount --bind disk/$folder $folder; done
      head -c $(( ($(df -k --output=avail disk | tail -1) - ${spare}) * 1024 )) /dev/zero > disk/filler
      ${command('apply', site, '--detailed-exitcodes')} && status=0 || status=$?
      cp -a out applied
      ${command('rollback')}
      cp -a out restored
      exit $status`;
    const { status, stdout, stderr } = await run(['unshare', '--mount', 'sh', '-ec', script], { cwd: bench.root });
    expect(stderr).toContain('ENOSPC');
    expect([4, 6], stdout + stderr).toContain(status);
    const applied = treeOf(path.join(bench.root, 'applied'));
    expect(halfWritten(applied, before, after)).toEqual([]);
    expect(Object.keys(applied).filter((name) => name.endsWith('.bunraku-new'))).toEqual([]);
    expect(treeOf(path.join(bench.root, 'restored'))).toEqual(before);
  });
});
