import fs from 'node:fs';
import path from 'node:path';
import { catalogToJson } from '@bunraku/catalog';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { site } from './support/check.ts';

const SITE = {
  'manifests/site.pp': `
    File { tag => $role }
    node /^(\\w+)\\./ { class { 'app': host => $1 } if $role == 'db' { include app::extra } }`,
  'hiera.yaml': 'version: 5\nhierarchy:\n- {name: levels, paths: ["%{facts.role}.yaml", common.yaml]}',
  'data/common.yaml':
    'lookup_options: {app::users: {merge: deep}}\napp::users: {root: {groups: [a], comment: "%{facts.role}"}}',
  'data/db.yaml': 'app::users: {root: {groups: [b]}, dba: {}}',
  'modules/app/manifests/init.pp': `
    class app(String $host, Hash $users, Array $after = []) {
      create_resources('@user', $users)
      User <| |> { groups +> $host } -> app::site { $sites: before => $after } -> notify { 'done': }
    }`,
  'modules/app/manifests/site.pp': `
    define app::site(Integer[1] $port = fqdn_rand(100, $title) + 1) {
      file { "/\${title}": content => epp('app/site', { port => $port }) }
    }`,
  'modules/app/manifests/extra.pp': "class app::extra inherits app { Notify['done'] { message => $host } }",
  'modules/app/templates/site.epp': '<%- | $port | -%><%= $port %> <%= $role %>',
};

const node = fc.record({
  node: fc.constantFrom('one.example.com', 'two.example.com'),
  facts: fc.record({
    role: fc.constantFrom('web', 'db', 'not a tag'),
    sites: fc.subarray(['a', 'b', 'c']),
    networking: fc.record({ fqdn: fc.domain() }),
  }),
});

function outcome(compiler, request) {
  try {
    return catalogToJson({ ...compiler.compile(request).catalog, uuid: null, version: null });
  } catch (error) {
    return error.diagnostic;
  }
}

test('nodes compiled A, B, A give the same A twice, also when B fails', () => {
  const warm = site(SITE);
  const kinds = new Set();
  fc.assert(
    fc.property(node, node, (a, b) => {
      const first = outcome(warm, a);
      kinds.add(typeof outcome(warm, b));
      expect(outcome(warm, a)).toEqual(first);
    }),
    { seed: 1, numRuns: 100 },
  );
  expect(kinds).toEqual(new Set(['string', 'object']));
});

/** What each compile leaves for the next: slots of variables, shared defaults, a pure call's result, paths, Ruby's results. */
const REMEMBERING = {
  'manifests/site.pp': `
    $steps.each |$step| { app::step { $step: } }
    if $role == 'db' { $late = 1 $early = 2 } else { $early = 3 $late = 4 }
    notify { top: message => inline_template('<%= scope.to_hash.select { |name| name =~ /^(early|late|role)$/ }.to_a %>') }`,
  'modules/app/manifests/step.pp': `
    define app::step(String $label = 'step', Optional[String] $unset = undef) {
      if $title =~ /a/ { $role = 'own' $first = $title $second = 1 } elsif $title == 'b' { $second = 2 $first = $title }
      if $title == 'b' { $_ = inline_template('<% @label << "!" %>') }
      if $title == 'c' { $_ = inline_template('<% scope.setvar("first", "from Ruby") %>') }
      if $title == 'c' and $role == 'db' { $first = 'again' }
      notify { $title: message => [
        $role, $label, getvar('first'), regsubst($role, '[aeiou]', $title, 'G'), versioncmp($title, 'b'),
        epp("app/\${::role}", $title ? { 'a' => { role => given }, default => { $title => 1 } }),
        inline_template('<%= scope.to_hash.keys.grep(/^(first|second|label|unset)$/) %>'),
      ] }
    }`,
  'modules/app/templates/web.epp': '<%= $role %> <%= getvar(b) %>',
  'modules/app/templates/db.epp': '<% if $role == given { $b = 2 } %><%= $role %> <%= getvar(b) %>',
};

describeNeeding(['ruby'], 'after any other nodes', () => {
  test('a node gets the catalog, or the error, that a cold compiler gives it', () => {
    const request = fc
      .record({ role: fc.constantFrom('web', 'db'), steps: fc.shuffledSubarray(['a', 'b', 'c', 'aa']) })
      .map((facts) => ({ facts }));
    const unplaced = (compiler, given) => JSON.stringify(outcome(compiler, given)).replaceAll(compiler.root, '');
    const kinds = new Set();
    fc.assert(
      fc.property(fc.array(request, { minLength: 1, maxLength: 3 }), request, (earlier, last) => {
        const warm = site(REMEMBERING);
        for (const other of earlier) kinds.add(typeof outcome(warm, other));
        expect(unplaced(warm, last)).toEqual(unplaced(site(REMEMBERING), last));
      }),
      { seed: 2, numRuns: 15 },
    );
    expect(kinds).toEqual(new Set(['string', 'object']));
  });
});

test('manifests that are given in turn share the modules, and none sees what another has defined', () => {
  const files = { 'modules/app/manifests/init.pp': 'class app { notify { app::word(): } }' };
  const warm = site({ ...files, 'modules/app/functions/word.pp': 'function app::word() { module }' });
  const notices = (code) => warm.compile({ manifest: { code } }).references.filter((it) => it.startsWith('Notify'));
  expect(notices('include app')).toEqual(['Notify[module]']);
  expect(notices('function app::word() { stub } include app')).toEqual(['Notify[stub]']);
  expect(notices('notify { own: } include app')).toEqual(['Notify[own]', 'Notify[module]']);
  warm.write({ 'modules/app/functions/word.pp': 'function app::word() { edited }' });
  expect(notices('include app')).toEqual(['Notify[edited]']);
  expect(warm.compile({ manifest: { code: '$a = { 1 => 2, 1 => 3 }' } }).logs).toHaveLength(1);
});

test('changed, new and removed code takes effect on the next compile', () => {
  const warm = site({ 'manifests/site.pp': 'include m', 'modules/m/manifests/init.pp': 'class m { notify { one: } }' });
  expect(warm.compile().references).toContain('Notify[one]');
  warm.write({ 'modules/m/manifests/init.pp': 'class m { include n }' });
  expect(() => warm.compile()).toThrow("Could not find class 'n'");
  warm.write({ 'modules/n/manifests/init.pp': 'class n { notify { two: } }' });
  expect(warm.compile().references).toContain('Notify[two]');
  fs.rmSync(path.join(warm.root, 'modules/n'), { recursive: true });
  expect(() => warm.compile()).toThrow("Could not find class 'n'");
});

test('a module is found once its link leads somewhere', () => {
  const warm = site({ 'manifests/site.pp': 'include linked', 'modules/m/README': '' });
  fs.symlinkSync('../later', path.join(warm.root, 'modules/linked'));
  expect(() => warm.compile()).toThrow("Could not find class 'linked'");
  warm.write({ 'later/manifests/init.pp': 'class linked { }' });
  expect(warm.compile().references).toContain('Class[Linked]');
});

test('changed data and templates take effect on the next compile', () => {
  const warm = site({
    'manifests/site.pp': "notify { n: message => epp('m/t') }",
    'hiera.yaml': 'version: 5',
    'data/common.yaml': 'key: one',
    'modules/m/templates/t.epp': "<%= lookup('key') %>",
  });
  expect(warm.compile().parameters('Notify[n]').message).toBe('one');
  warm.write({ 'data/common.yaml': 'key: two', 'modules/m/templates/t.epp': "<%= lookup('key') %>!" });
  expect(warm.compile().parameters('Notify[n]').message).toBe('two!');
});

test('a value that passed a type for one node is checked again where the type depends on the node', () => {
  const warm = site({
    'manifests/site.pp': 'd { x: n => 5 }',
    'modules/d/manifests/init.pp': 'define d(Integer[0, $most] $n) { }',
  });
  expect(warm.compile({ facts: { most: 9 } }).references).toEqual(['D[x]']);
  expect(() => warm.compile({ facts: { most: 1 } })).toThrow("parameter 'n' expects");
});

const LAYERED = {
  'manifests/site.pp': "include m notify { n: message => [$m::code, lookup('key'), epp('m/t')] }",
  'hiera.yaml': 'version: 5\nhierarchy: [{name: a, paths: ["%{facts.role}.yaml", common.yaml]}]',
  'data/common.yaml': 'key: one',
  'modules/m/manifests/init.pp': 'class m { $code = one }',
  'modules/m/templates/t.epp': 'one',
};

test('a server that is never idle sees changed code, data and templates after a second', () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const warm = site(LAYERED);
  const at = (time: number) => ((now = time), warm.compile({ underLoad: true }).parameters('Notify[n]').message);
  expect(at(0)).toEqual(['one', 'one', 'one']);
  warm.write(Object.fromEntries(Object.entries(LAYERED).map(([name, text]) => [name, text.replace('one', 'other')])));
  expect([at(400), at(800)].flat()).not.toContain('other');
  expect(at(1200)).toEqual(['other', 'other', 'other']);
});

test('a changed environment.conf takes effect on the next compile', () => {
  const warm = site({ ...LAYERED, 'site/m/manifests/init.pp': 'class m { fail(other) }' });
  warm.compile();
  warm.write({ 'environment.conf': 'modulepath = site' });
  expect(() => warm.compile()).toThrow('other');
});

test('a warm compile names the files that it depends on, missing ones too, and no data of other nodes', () => {
  const warm = site({ ...LAYERED, 'data/db.yaml': 'key: two', 'modules/m/manifests/unused.pp': 'class m::unused {}' });
  for (const role of ['web', 'db']) warm.compile({ facts: { role } });
  const read = new Set();
  warm.compile({ facts: { role: 'web' }, onRead: (file) => read.add(path.relative(warm.root, file)) });
  expect([...read]).toEqual(expect.arrayContaining([...Object.keys(LAYERED), 'data/web.yaml', 'environment.conf']));
  expect([...read].filter((file) => /db\.yaml|unused/.test(file))).toEqual([]);
});

test('parsed code is shared between processes by its text, and its warnings name the file that was read', () => {
  const settings = { cacheDirectory: scratch() };
  const files = { 'manifests/site.pp': 'notify { "\\q": }' };
  site(files, settings).compile();
  const entries = () => fs.readdirSync(settings.cacheDirectory, { recursive: true });
  expect(entries()).toHaveLength(2);
  const later = site(files, settings);
  expect(JSON.stringify(later.compile().logs)).toContain(later.root);
  expect(() => site({ 'manifests/site.pp': '$a = = 1' }, settings).compile()).toThrow('Syntax error');
  expect(entries()).toHaveLength(2);
});

test('a long block gives the same catalog when its closures are dropped, made and kept', () => {
  const lines = Array.from({ length: 150 }, (_, n) => `$v${n + 1} = $v${n} + 1 notify { "n\${v${n + 1}}": }`);
  const warm = site({
    'manifests/site.pp': `$v0 = $facts['start'] $last = with() || { ${lines.join('\n')} $v150 } notify { "last \${last}": }`,
  });
  for (const start of [0, 1000, 0]) {
    const { references } = warm.compile({ facts: { start } });
    expect(references).toEqual([...lines.map((_, n) => `Notify[n${start + n + 1}]`), `Notify[last ${start + 150}]`]);
  }
});
