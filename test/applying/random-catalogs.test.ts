import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rollBack } from '../../packages/agent/src/rollback/index.ts';
import { applyCatalog } from '../../packages/agent/src/run/apply.ts';
import { Reporter } from '../../packages/agent/src/transaction/reporter.ts';
import type { TransactionSettings } from '../../packages/agent/src/transaction/settings.ts';
import { Compiler, DEFAULT_COMPILER_SETTINGS } from '../../packages/compiler/src/index.ts';
import { diskHost } from '../../packages/host/src/disk.ts';
import { Hash, type LogEntry } from '../../packages/values/src/index.ts';
import { scratch } from '../support/scratch.ts';
import { treeOf } from '../support/tree.ts';

const ids = process.getuid!() === 0 ? [0, 1, 4321] : [undefined];
const maybe = <T>(...values: T[]) => fc.constantFrom(undefined, ...values);
const relativePath = fc
  .array(fc.constantFrom('a', 'b', 'c d'), { minLength: 1, maxLength: 3 })
  .map((names) => names.join('/'));
const content = fc.constantFrom('', 'one\n', 'zwölf', 'x'.repeat(20_000));
const access = { owner: maybe(...ids), mode: maybe('0755', '0700', '2775', '4711') };

const entry = fc.record({ path: relativePath, kind: fc.constantFrom('file', 'directory', 'link'), content, ...access });
const wish = fc.record({
  path: relativePath,
  kind: fc.constantFrom('absent', 'present', 'content', 'source', 'link', 'directory', 'purge', 'copy', 'access'),
  content,
  group: maybe(...ids),
  ...access,
});

type Of<T> = T extends fc.Arbitrary<infer Value> ? Value : never;

function plant(root: string, entries: Of<typeof entry>[]) {
  for (const { path: name, kind, content: text, owner, mode } of entries) {
    const file = path.join(root, name);
    try {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      if (kind === 'link') fs.symlinkSync('nowhere', file);
      else if (kind === 'file') fs.writeFileSync(file, text, { flag: 'wx' });
      else fs.mkdirSync(file);
    } catch {
      // An earlier entry is in the way.
      continue;
    }
    if (owner !== undefined) fs.lchownSync(file, owner, owner);
    if (mode !== undefined && kind !== 'link') fs.chmodSync(file, mode);
  }
}

function declaration({ path: name, kind, content: text, owner, group, mode }: Of<typeof wish>, root: string) {
  const parameters = {
    absent: { ensure: 'absent' },
    present: { ensure: 'present' },
    content: { content: text },
    source: { source: `${root}/stock/file` },
    link: { ensure: 'link', target: 'elsewhere' },
    directory: { ensure: 'directory' },
    purge: { ensure: 'directory', recurse: true, purge: true },
    copy: { source: `${root}/stock`, recurse: true },
    access: { recurse: true },
  }[kind];
  const given = Object.entries({ ...parameters, owner, group, mode, force: true }).filter(
    ([, value]) => value !== undefined,
  );
  return `file { '${root}/out/${name}': ${given.map(([key, value]) => `${key} => '${value}'`).join(', ')} }`;
}

/** Leaves out what contradicts another wish: a path below one that is not to be a directory. */
const consistent = (wishes: Of<typeof wish>[]) =>
  wishes.filter(({ path: name }) =>
    wishes.every((other) => !name.startsWith(`${other.path}/`) || ['directory', 'purge'].includes(other.kind)),
  );

test(
  'for random catalogs, a second apply changes nothing and rollback restores the tree exactly',
  { timeout: 900_000 },
  async () => {
    const root = scratch({ 'stock/file': 'stock', 'stock/folder/inner': 'inner' });
    const [out, statedir] = [path.join(root, 'out'), path.join(root, 'state')];
    const compiler = new Compiler(DEFAULT_COMPILER_SETTINGS, diskHost);
    const host = { facts: Hash.EMPTY, vardir: statedir, libraries: [], files: {} };
    const settings: TransactionSettings = {
      statedir,
      journalKeep: 20,
      journalMaxBytes: 2 ** 30,
      obeysHolds: true,
      noop: false,
      tags: [],
      skipTags: [],
      ignoreSchedules: false,
      preprocessDeferred: true,
      dependencyRequirement: 'none_failed',
      rollbackOnFailure: false,
      trackCorrections: true,
      evaltrace: false,
      trace: false,
      graphdir: undefined,
    };
    const identity = {
      host: 'n',
      environment: 'production',
      puppetVersion: '7',
      noop: false,
      level: 'notice',
    } as const;
    let changed = 0;

    const wishes = fc.uniqueArray(wish, { selector: (it) => it.path, minLength: 1, maxLength: 10, size: 'max' });
    const property = fc.asyncProperty(
      fc.array(entry, { maxLength: 14, size: 'max' }),
      wishes,
      async (entries, wanted) => {
        for (const folder of [out, statedir]) fs.rmSync(folder, { recursive: true, force: true });
        fs.mkdirSync(out);
        plant(out, entries);
        const lines: string[] = [];
        const log = ({ source, message }: LogEntry) => void lines.push(`${source}: ${message}`);
        const code = consistent(wanted)
          .map((it) => declaration(it, root))
          .join('\n');
        const { catalog } = compiler.compile({
          node: 'n',
          environment: 'production',
          facts: Hash.EMPTY,
          manifest: { code },
          log,
        });
        const apply = (noop: boolean) =>
          applyCatalog(catalog, { settings: { ...settings, noop }, host, reporter: new Reporter(identity, log) });
        const before = treeOf(out);

        await apply(true);
        expect(treeOf(out), 'noop').toEqual(before);
        expect((await apply(false)).transaction_completed, lines.join('\n')).toBe(true);
        const applied = treeOf(out);
        if (JSON.stringify(applied) !== JSON.stringify(before)) changed++;
        const second = await apply(false);
        expect(
          Object.values(second.resource_statuses).filter((it) => it.changed),
          lines.join('\n'),
        ).toEqual([]);
        expect(treeOf(out)).toEqual(applied);
        expect(await rollBack({ statedir, host, log, hold: false }), lines.join('\n')).toMatchObject({
          complete: true,
        });
        expect(treeOf(out), lines.join('\n')).toEqual(before);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 200 });
    expect(changed).toBeGreaterThan(150);
  },
);
