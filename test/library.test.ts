import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT, run } from './support/cli.ts';
import { scratch, type Files } from './support/scratch.ts';

/** Runs a script in a project that depends on the built package, and gives what it printed as JSON. */
async function script(code: string, files: Files = {}) {
  const prelude = `import * as bunraku from 'bunraku';
    const settings = { confdir: 'conf', vardir: 'var' };
    const show = (value) => console.log(JSON.stringify(value));
    const compile = (facts) => bunraku.compile('web1', { settings, facts });`;
  const root = scratch({ 'script.mjs': `${prelude}\n${code}`, 'node_modules/.keep': '', ...files });
  fs.symlinkSync(PROJECT, path.join(root, 'node_modules/bunraku'));
  const { status, stdout, stderr } = await run([process.execPath, 'script.mjs'], { cwd: root });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return JSON.parse(stdout);
}

test('it exports four functions', async () => {
  expect(await script('show(Object.keys(bunraku))')).toEqual(['apply', 'compile', 'diffCatalogs', 'readCatalog']);
});

test('catalogs are compiled, read back and compared, without secrets', async () => {
  const manifest = `notify { 'a': message => Sensitive($facts['word']) } notify { $facts['word'][0]: message => 1.0 }
    if $facts['word'] == 'yes' { Notify['y'] -> Notify['a'] }`;
  const result = await script(
    `const [from, to] = [await compile({ word: 'no' }), bunraku.readCatalog('\\ufeff' + (await compile({ word: 'yes' })).json)];
    show({ node: to.node, json: to.json, last: to.resources.at(-1), frozen: Object.isFrozen(to.resources.at(-1).parameters),
      differences: bunraku.diffCatalogs(from, to), same: bunraku.diffCatalogs(to, to) });`,
    { 'manifests/site.pp': manifest },
  );
  expect(result).toMatchObject({ node: 'web1', last: { type: 'Notify', title: 'y', line: 1 }, frozen: true, same: [] });
  expect(result.json).toContain('"message":1.0');
  expect(result.differences).toEqual([
    { subject: 'resource', action: 'changed', resource: 'Notify[a]', values: ['message'] },
    { subject: 'resource', action: 'added', resource: 'Notify[y]', values: ['message'] },
    { subject: 'resource', action: 'removed', resource: 'Notify[n]', values: [] },
    { subject: 'relationship', action: 'added', source: 'Notify[y]', relation: 'before', target: 'Notify[a]' },
  ]);
});

test('a catalog is applied under noop, for real, and then has nothing to do', async () => {
  const { runs, lines, content } = await script(
    `const catalog = await compile({ here: process.cwd() });
    const [runs, lines] = [[], []];
    const log = ({ message }) => lines.push(message);
    for (const noop of [true, false, false]) runs.push(await bunraku.apply(catalog, { settings: { ...settings, noop }, log }));
    runs.push(await bunraku.apply(catalog, { settings, signal: AbortSignal.abort() }));
    show({ runs, lines, content: (await import('node:fs')).readFileSync('out', 'utf8') });`,
    { 'manifests/site.pp': `file { 'out': path => "\${facts[here]}/out", content => Deferred('upcase', ['hi']) }` },
  );
  expect(runs).toMatchObject([
    { status: 'unchanged', completed: true, outOfSync: ['File[out]'], changed: [], failed: [] },
    { status: 'changed', completed: true, outOfSync: ['File[out]'], changed: ['File[out]'], failed: [] },
    { status: 'unchanged', completed: true, outOfSync: [], changed: [], failed: [] },
    { completed: false },
  ]);
  expect(lines).toContainEqual(expect.stringContaining('/Stage[main]/Main/File[out]/ensure: '));
  expect(content).toBe('HI');
});

test('problems are errors that say where they are', async () => {
  const messages = await script(
    `const attempts = [() => compile({}), () => bunraku.compile('a', { settings: { nopo: true } }), () => bunraku.readCatalog('{}')];
    show(await Promise.all(attempts.map((attempt) => Promise.resolve().then(attempt).catch((error) => error.message))));`,
    { 'manifests/site.pp': "\nfail('no')" },
  );
  expect(messages).toEqual([
    expect.stringMatching(/site\.pp:2:1: .*no/),
    "Unknown setting 'nopo' Did you mean 'noop'?",
    expect.stringContaining('catalog'),
  ]);
});
