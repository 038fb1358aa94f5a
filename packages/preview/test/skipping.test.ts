import fs from 'node:fs';
import path from 'node:path';
import { DEFAULT_COMPILER_SETTINGS } from '@bunraku/compiler';
import { NodeCompiler } from '@bunraku/site/worker';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { scratch, swap, writeFiles } from '../../../test/support/scratch.ts';
import { Counterparts } from '../src/diff/counterparts.ts';
import { NodeDiffer } from '../src/diff/node-differ.ts';

const ruby = (name: string, body: string) => `Puppet::Functions.create_function(:'${name}') do
  def ${name.split('::').at(-1)}(*args) ${body} end
end`;
const ROOT = "module_directory('m')";

/** Each is the message of one class, and a way in which a compile comes to depend on something. */
const WAYS = {
  plain: "'text'",
  hiera: "lookup('key')",
  globbed: "lookup('globbed', default_value => none)",
  outside: "lookup('outer::key', default_value => none)",
  epp: "epp('m/t')",
  erb: "template('m/t.erb')",
  file: "file('m/first', 'm/second')",
  found: "find_file('m/first') =~ String",
  present: "defined('m::optional')",
  module: "defined('extra')",
  function: 'm::in_language()',
  alias: '1 =~ M::Small',
  ruby: 'm::pure()',
  legacy: `inline_template('<%= scope.function_old([]) %>')`,
  opened: `m::reads("\${${ROOT}}/notes")`,
  listed: `m::lists("\${${ROOT}}/files")`,
  open: `m::open("\${${ROOT}}/notes")`,
  generated: `generate('/bin/cat', "\${${ROOT}}/notes")`,
  named: '$environment',
  qualified: '$::environment',
  server: "$server_facts['environment']",
  computed: `getvar("envi\${'ronment'}")`,
  setting: '$settings::modulepath',
  interpolated: "lookup('where')",
  level: "lookup('levels::key', default_value => none)",
  erb_named: "inline_template('<%= @environment %>')",
  erb_all: "inline_template('<%= scope.to_hash.values.grep(/production/).size %>')",
  erb_file: "template('m/file.erb')",
  erb_source: "template('m/source.erb')",
  folder: ROOT,
};

const BASE = {
  'hiera.yaml': JSON.stringify({
    version: 5,
    hierarchy: [
      { name: 'node', path: 'nodes/%{trusted.certname}.yaml' },
      { name: 'more', glob: 'more/*.yaml' },
      { name: 'common', path: 'common.yaml' },
    ],
  }),
  'data/common.yaml': "key: one\nwhere: '%{environment}'",
  'data/more/README': '',
  'manifests/site.pp': `include "m::\${trusted['certname'].split('-')[0]}"`,
  ...Object.fromEntries(
    Object.entries(WAYS).map(([name, message]) => [
      `modules/m/manifests/${name}_way.pp`,
      `class m::${name}_way { notify { 'n': message => ${message} } }`,
    ]),
  ),
  'modules/m/manifests/sourced_way.pp':
    "class m::sourced_way { file { '/a': source => 'puppet:///modules/m/second' } }",
  'modules/outer/hiera.yaml': 'version: 5\nhierarchy: [{ name: a, datadir: ../../../data, path: outer.yaml }]',
  'modules/levels/hiera.yaml': 'version: 5\nhierarchy: [{ name: a, path: "%{::environment}.yaml" }]',
  'modules/levels/data/production.yaml': 'levels::key: live',
  'modules/m/templates/t.epp': 'one',
  'modules/m/templates/t.erb': '<%= 1 %>',
  'modules/m/templates/file.erb': '<%= file %>',
  'modules/m/templates/source.erb': '<%= __FILE__ %>',
  'modules/m/files/second': 'one',
  'modules/m/notes': 'one',
  'modules/m/functions/in_language.pp': 'function m::in_language() { 1 }',
  'modules/m/types/small.pp': 'type M::Small = Integer[0, 5]',
  'modules/m/lib/puppet/functions/m/pure.rb': ruby('m::pure', '1'),
  'modules/m/lib/puppet/functions/m/reads.rb': ruby('m::reads', 'File.read(args[0])'),
  'modules/m/lib/puppet/functions/m/lists.rb': ruby('m::lists', 'Dir.glob("#{args[0]}/*").size'),
  'modules/m/lib/puppet/functions/m/open.rb': ruby('m::open', 'IO.binread(args[0])'),
  'modules/m/lib/puppet/parser/functions/old.rb':
    'Puppet::Parser::Functions.newfunction(:old, type: :rvalue) { |_| 1 }',
};

const EDITS = Object.entries({
  README: 'read by none',
  'data/common.yaml': "key: two\nwhere: '%{environment}'",
  'data/nodes/hiera_way-1.yaml': 'key: own',
  'data/more/new.yaml': 'globbed: found',
  '../data/outer.yaml': 'outer::key: found',
  'manifests/more.pp': "notify { 'all': }",
  'modules/m/manifests/plain_way.pp': 'class m::plain_way { }',
  'modules/m/manifests/optional.pp': 'class m::optional { }',
  'modules/extra/manifests/init.pp': 'class extra { }',
  'modules/m/templates/t.epp': 'two',
  'modules/m/templates/t.erb': '<%= 2 %>',
  'modules/m/files/first': 'new',
  'modules/m/files/second': 'two',
  'modules/m/notes': 'two',
  'modules/m/functions/in_language.pp': 'function m::in_language() { broken(',
  'modules/m/types/small.pp': 'type M::Small = Integer[2, 5]',
  'modules/m/lib/puppet/functions/m/pure.rb': ruby('m::pure', '2'),
  'modules/m/lib/puppet/parser/functions/old.rb':
    'Puppet::Parser::Functions.newfunction(:old, type: :rvalue) { |_| 2 }',
  'modules/m/lib/puppet/functions/getvar.rb': ruby('getvar', '"mine"'),
});

const NODES = [...Object.keys(WAYS), 'sourced'].map((way) => `${way}_way-1`);
const ARRANGEMENTS = ['environments', 'folders', 'revision', 'deployed'] as const;

function sidesIn(root: string, arrangement: (typeof ARRANGEMENTS)[number]) {
  const [older, newer] = ['a/production', 'b/staging'].map((name) => path.join(root, name)) as [string, string];
  const link = path.join(root, 'live/production');
  swap(link, older);
  const at = (folder: string, more = {}) => ({ version: { environment: 'production', root: folder, ...more } });
  const relocation = { copy: path.dirname(older), original: path.dirname(newer) };
  if (arrangement === 'revision') fs.renameSync(newer, path.join(root, 'b/production'));
  const [from, to] = {
    environments: [{ version: { environment: 'production' } }, { version: { environment: 'staging' } }],
    folders: [at(older), at(newer)],
    revision: [{ ...at(older), relocation }, at(path.join(root, 'b/production'))],
    deployed: [at(older, { deployed: { id: 'a', link } }), at(newer, { deployed: { id: 'b', link } })],
  }[arrangement];
  const folders = arrangement === 'deployed' ? ['live'] : ['a', 'b'];
  return {
    from: { kind: 'code', label: 'from', ...from },
    to: { kind: 'code', label: 'to', ...to },
    settings: { ...DEFAULT_COMPILER_SETTINGS, environmentpath: folders.map((name) => path.join(root, name)) },
    relocation: { copy: path.join(root, 'copy'), original: path.join(root, 'var') },
    cacheDirectory: path.join(root, 'cache'),
  };
}

function planOf(arrangement, edits: readonly (readonly [string, string])[], isReversed = false, base = BASE) {
  const root = scratch();
  const folders = ['a/production', 'b/staging'].map((name) => path.join(root, name));
  for (const folder of folders) writeFiles(folder, base);
  writeFiles(folders[isReversed ? 0 : 1]!, Object.fromEntries(edits));
  return sidesIn(root, arrangement);
}

/** What comes of each node, and which of them took one compile. */
function diff(plan, nodes: readonly string[], ask = (_question): any => ({ answer: [], secrets: [] })) {
  const compile = vi.spyOn(NodeCompiler.prototype, 'compile');
  const differ = new NodeDiffer(plan, ask);
  const skipped: string[] = [];
  const outcomes = nodes.map((name) => {
    compile.mockClear();
    const outcome = differ.diff({ name, facts: undefined, classification: undefined, extensions: {}, serverFacts: {} });
    if (compile.mock.calls.length === 1) skipped.push(name);
    return outcome;
  });
  differ.close();
  return { outcomes, skipped };
}

function unskipped(plan, nodes: readonly string[]) {
  const never = vi.spyOn(Counterparts, 'of').mockReturnValue(undefined);
  const { outcomes, skipped } = diff(plan, nodes);
  never.mockRestore();
  expect(skipped).toEqual([]);
  return outcomes;
}

afterEach(() => vi.restoreAllMocks());

describeNeeding(['ruby'], 'skipping the second compile', () => {
  test('gives what both compiles give, whatever the edits and the order of the nodes', () => {
    const counts = { skipped: 0, changed: 0 };
    const property = fc.property(
      fc.constantFrom(...ARRANGEMENTS),
      fc.subarray(EDITS, { maxLength: 3 }),
      fc.boolean(),
      fc.shuffledSubarray([...NODES, ...NODES], { minLength: NODES.length }),
      (arrangement, edits, isReversed, nodes) => {
        const plan = planOf(arrangement, edits, isReversed);
        const { outcomes, skipped } = diff(plan, nodes);
        expect(outcomes).toEqual(unskipped(plan, nodes));
        counts.skipped += skipped.length;
        counts.changed += outcomes.filter(({ verdict }) => 'changes' in verdict && verdict.changes.length > 0).length;
      },
    );
    fc.assert(property, { seed: 1, numRuns: 10, endOnFailure: true });
    expect(Math.min(counts.skipped, counts.changed)).toBeGreaterThan(30);
  });

  test.each(ARRANGEMENTS)('is done for %s wherever nothing but the place differs, unless that is seen', (kind) => {
    const plan = planOf(kind, EDITS.slice(0, 1));
    const { outcomes, skipped } = diff(plan, [...NODES, ...NODES]);
    expect(outcomes).toEqual(unskipped(plan, [...NODES, ...NODES]));
    expect(outcomes.filter(({ verdict }) => 'failures' in verdict)).toEqual([]);
    const compiled = NODES.filter((name) => !skipped.includes(name)).map((name) => name.replace('_way-1', ''));
    const ways = Object.keys(WAYS);
    const seePlace = ['outside', ...ways.slice(ways.indexOf('opened'))];
    expect(compiled).toEqual(['revision', 'deployed'].includes(kind) ? ['listed', 'open', 'generated'] : seePlace);
  });

  test('sees each edit, both ways round, on the nodes that use it again', () => {
    // Those that change every node's reading, or the code that a warm compiler holds, would hide the others.
    const edits = EDITS.filter(([file]) => /^(\.\.|data\/nodes|modules\/m\/(templates|files|notes))/.test(file));
    for (const isReversed of [false, true]) {
      const plan = planOf('revision', edits, isReversed);
      const { outcomes, skipped } = diff(plan, [...NODES, ...NODES]);
      expect(outcomes).toEqual(unskipped(plan, [...NODES, ...NODES]));
      expect(skipped).toEqual(expect.arrayContaining(['plain_way-1', 'ruby_way-1', 'sourced_way-1']));
    }
  });

  test.each([
    ['a function reads beside its own real path', 'beside()', 'two'],
    ['a link that is a module leads nowhere', "defined('linked')", undefined],
  ])('is not done where %s', (_, message, notes) => {
    const plan = planOf('revision', [], false, {
      ...BASE,
      'modules/m/manifests/own_way.pp': `class m::own_way { notify { 'n': message => ${message} } }`,
    });
    for (const [side, text] of [
      [plan.from, 'one'],
      [plan.to, notes],
    ]) {
      const module = scratch();
      writeFiles(module, {
        'manifests/init.pp': 'class linked { }',
        'lib/puppet/functions/beside.rb': ruby('beside', 'File.read("#{__dir__}/notes")'),
        'lib/puppet/functions/notes': text ?? '',
      });
      fs.symlinkSync(text ? module : `${module}/gone`, `${side.version.root}/modules/linked`);
    }
    const { verdict } = diff(plan, ['plain_way-1', 'own_way-1']).outcomes[1]!;
    expect(verdict).toMatchObject({ changes: [{ action: 'changed' }] });
  });

  test('resumes after the nodes that use a changed class', () => {
    const others = Array.from({ length: 10 }, (_, index) => `epp_way-${index}`);
    const plan = planOf('environments', [['modules/m/manifests/plain_way.pp', 'class m::plain_way { }']]);
    expect(diff(plan, ['plain_way-1', ...others]).skipped).toEqual(others.slice(2));
  });

  test('is not done for a node that would collect something else', () => {
    const plan = planOf('environments', [], false, { ...BASE, 'manifests/site.pp': 'Notify <<| |>>' });
    const answering = (onOlder: string[]) => (question) => ({
      answer: [],
      secrets: question.side === 'from' ? onOlder : [],
    });
    expect([[], ['other']].map((older) => diff(plan, ['n'], answering(older)).skipped)).toEqual([['n'], []]);
  });
});
