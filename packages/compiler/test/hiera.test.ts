import { describe, expect, test } from 'vitest';
import { compile, evaluate, failure, site } from './support/check.ts';

const hierarchy = (...entries) =>
  `version: 5\nhierarchy:\n${entries.map((entry, index) => `  - { name: level${index}, ${entry} }\n`).join('')}`;

/** The files of an environment whose hierarchy has one level for each text, highest first. */
const levels = (...texts) => ({
  'hiera.yaml': hierarchy(...texts.map((_text, index) => `path: ${index}.yaml`)),
  ...Object.fromEntries(texts.map((text, index) => [`data/${index}.yaml`, `${text}\n`])),
});

describe('the hierarchy', () => {
  test('the highest level with the key wins, and a null counts as found', () => {
    const files = levels('a: high\nc: ~', 'a: low\nb: low\nc: low');
    expect(evaluate('[a, b, c].map |$key| { lookup($key) }', { files })).toEqual(['high', 'low', null]);
  });

  test('paths, globs and mapped paths are read in their order', () => {
    const files = {
      'hiera.yaml': hierarchy(
        'paths: ["%{facts.os.family}.yaml", "%{unset}.yaml"]',
        'mapped_paths: [roles, role, "roles/%{role}.yaml"]',
        'glob: "teams/**/*.yaml"',
        'datadir: other, data_hash: json_data, path: last.json',
      ),
      ...Object.fromEntries(
        ['Debian', 'roles/web', 'roles/db', 'teams/b', 'teams/a/z', 'teams/.hidden'].map((name) => [
          `data/${name}.yaml`,
          `seen: ${name}`,
        ]),
      ),
      'other/last.json': '{"seen": "json"}',
    };
    expect(evaluate("lookup('seen', Array, 'unique')", { files, before: '$roles = [web, db]' })).toEqual([
      'Debian',
      'roles/web',
      'roles/db',
      'teams/a/z',
      'teams/b',
      'json',
    ]);
  });

  test('it follows a variable that is set between two lookups', () => {
    const files = {
      'hiera.yaml': hierarchy('path: "%{::role}.yaml"', 'path: common.yaml'),
      'data/web.yaml': 'port: 443',
      'data/common.yaml': 'port: 80',
    };
    const before = "$early = lookup('port')\n$role = 'web'";
    expect(evaluate("[$early, lookup('port')]", { files, before })).toEqual([80, 443]);
  });

  test('data and configuration that change are read again', () => {
    const code = "notify { 'a': message => lookup('key') }";
    const warm = site({ ...levels('key: one', 'key: lower'), 'manifests/site.pp': code });
    const message = () => warm.compile().parameters('Notify[a]').message;
    expect(message()).toBe('one');
    warm.write({ 'data/0.yaml': 'key: another' });
    expect(message()).toBe('another');
    warm.write({ 'hiera.yaml': hierarchy('path: 1.yaml') });
    expect(message()).toBe('lower');
  });

  test.each([
    ['path: a.yaml, glob: b', /both 'path' and 'glob'/],
    ['pth: a.yaml', /unknown key 'pth'/],
    ['path: a.yaml, options: { path: b }', /reserved option/],
    [`path: "%{lookup('a')}"`, /not allowed in hiera.yaml/],
    ['hiera3_backend: mysql', /'mysql' is not supported/],
    ['data_hash: yaml_data', /needs one of path/],
  ])('the level { %s } is refused', (entry, message) => {
    const diagnostic = failure("lookup('a')", { files: { 'hiera.yaml': hierarchy(entry) } });
    expect(diagnostic.message).toMatch(message);
    expect(diagnostic.place.file).toMatch(/hiera\.yaml$/);
  });

  test.each([
    [`${hierarchy('path: a.yaml')}  - { name: level0, path: b.yaml }`, 4],
    ['version: 5\n# default_hierarchy\ndefault_hierarchy: []', 3],
    [hierarchy('path: a.yaml', 'path: "%{unset}.yaml"'), 4],
  ])('the fault of %j is at its line', (config, line) => {
    const options = { files: { 'hiera.yaml': config }, settings: { strict: 'error' } };
    expect(failure("lookup('a')", options).place).toMatchObject({ file: expect.stringMatching(/hiera\.yaml$/), line });
  });

  test('environment.conf may name a function as the data', () => {
    const files = {
      'environment.conf': 'environment_data_provider = function',
      'functions/environment/data.pp': 'function environment::data() { { key => 1 } }',
    };
    expect(evaluate("lookup('key')", { files })).toBe(1);
  });
});

describe('modules', () => {
  const app = (data, config = 'version: 5') => ({
    'modules/app/hiera.yaml': config,
    'modules/app/data/common.yaml': data,
    'modules/app/manifests/init.pp': "class app ($a = 'default', $b = 'default', $c = 'default', $d = 'default') { }",
  });

  test("a parameter comes from the declaration, the environment, the module, then the class's default", () => {
    const files = { ...levels('app::a: site\napp::b: site'), ...app('app::b: module\napp::c: module\napp::d: ~') };
    expect(compile("class { 'app': a => 'given' }", { files }).parameters('Class[App]')).toEqual({
      a: 'given',
      b: 'site',
      c: 'module',
      d: 'default',
    });
  });

  test("a module's data and options are for its own keys", () => {
    expect(evaluate("lookup('other::a') |$key| { 'none' }", { files: app('other::a: 1') })).toBe('none');
    expect(failure("lookup('app::a')", { files: app('lookup_options: { other::a: {} }') }).code).toBe(
      'bad-lookup-options',
    );
  });

  test('the default hierarchy is never merged with the rest', () => {
    const config = 'version: 5\nhierarchy: []\ndefault_hierarchy: [{ name: a, path: common.yaml }]';
    const files = { ...levels('app::a: [site]'), ...app('app::a: [module]\napp::b: [module]', config) };
    expect(evaluate('[a, b].map |$key| { lookup("app::${key}", Array, \'unique\') }', { files })).toEqual([
      ['site'],
      ['module'],
    ]);
  });
});

describe('merges', () => {
  const deep = (options) => `{ strategy => deep, ${options} }`;

  test.each([
    ["'unique'", ['[b, [c]]', 'a', '[b]'], ['b', 'c', 'a']],
    ["'hash'", ['{a: {x: 1}}', '{b: 2, a: {y: 2}}'], { b: 2, a: { x: 1 } }],
    ["'deep'", ['{a: {x: [2]}, n: ~}', '{a: {x: [1], y: 2}, n: 5}'], { a: { x: [1, 2], y: 2 }, n: 5 }],
    [deep("knockout_prefix => '--'"), ['[--a, c]', '[a, b]'], ['b', 'c']],
    [deep('sort_merged_arrays => true'), ['[a]', '[c, b]'], ['a', 'b', 'c']],
    [deep('merge_hash_arrays => true'), ['[{a: 1}]', '[{b: 2}, {c: 3}]'], [{ b: 2, a: 1 }, { c: 3 }]],
  ])('%s of %j', (merge, values, expected) => {
    const files = levels(...values.map((value) => `key: ${value}`));
    // As text, because the order of keys counts.
    expect(JSON.stringify(evaluate(`lookup('key', Any, ${merge})`, { files }))).toBe(JSON.stringify(expected));
  });

  test.each(["'hash'", "'deeper'", deep('colour => red'), "{ knockout_prefix => '--' }"])(
    '%s of two arrays is an error',
    (merge) =>
      expect(failure(`lookup('key', Any, ${merge})`, { files: levels('key: [a]', 'key: [b]') }).code).toBe('bad-merge'),
  );

  test('a merge that is asked for wins over an exact key, and that over a pattern', () => {
    const options = "lookup_options: { '^k': { merge: unique }, key: { merge: deep } }";
    const files = levels(`${options}\nkey: [1]\nkin: [1]`, 'key: [2]\nkin: [2]');
    expect(evaluate("[lookup('key', Any, 'first'), lookup('key'), lookup('kin')]", { files })).toEqual([
      [1],
      [2, 1],
      [1, 2],
    ]);
  });

  test('convert_to takes a type and its arguments', () => {
    const options = 'lookup_options: { a: { convert_to: Sensitive }, b: { convert_to: [Integer, 2] } }';
    expect(evaluate("[lookup('a'), lookup('b')]", { files: levels(`${options}\na: x\nb: '101'`) })).toEqual([
      { __ptype: 'Sensitive', __pvalue: 'x' },
      5,
    ]);
  });
});

describe('interpolation and dotted keys', () => {
  const others = 'list: [a, 1]\nsites: { example.com: { port: 80 } }';

  test.each([
    ['%{facts.os.family}/%{::word}/%{ word }/%{unset}/%{}', 'Debian/w/w//'],
    ["%{lookup('list')} %{hiera('list.1')} %{lookup('absent')}", '["a", 1] 1 '],
    ["%{alias('list')}", ['a', 1]],
    [`%{alias('sites."example.com".port')}`, 80],
    ["%{literal('%')}{word}", '%{word}'],
  ])('%s', (text, expected) => {
    const files = levels(`key: ${JSON.stringify(text)}\n${others}`);
    expect(evaluate("lookup('key')", { files, before: "$word = 'w'" })).toEqual(expected);
  });

  test.each([
    ["a%{alias('list')}", 'bad-interpolation'],
    ["%{upcase('list')}", 'bad-interpolation'],
    ["%{lookup('key')}", 'recursive-lookup'],
    ['%{facts.kernel.name}', 'not-a-hash'],
  ])('%s is an error at its line in the data', (text, code) => {
    const files = levels(`${others}\nkey: ${JSON.stringify(text)}`);
    expect(failure("lookup('key')", { files })).toMatchObject({ code, place: { line: 3 } });
  });
});

describe('backends written as functions', () => {
  const before = `
    function by_key($key, $options, $context) {
      if $key == 'key' { [$options['uri'], $context.interpolate('%{facts.kernel}')] } else { $context.not_found }
    }
    function by_path($path, $options, $context) { if $path[0] == 'dig' { $path } else { $context.not_found } }
    function whole($options, $context) { { last => "%{facts.kernel} \${options['colour']}" } }`;

  test('each kind gets its arguments, and may decline', () => {
    const files = {
      'hiera.yaml': hierarchy(
        'lookup_key: by_key, uri: "db://%{facts.kernel}"',
        'data_dig: by_path',
        'data_hash: whole, options: { colour: red }',
      ),
    };
    expect(evaluate("[lookup('key'), lookup('dig.1.a'), lookup('last')]", { files, before })).toEqual([
      ['db://Linux', 'Linux'],
      ['dig', 1, 'a'],
      'Linux red',
    ]);
  });
});

describe('the lookup functions', () => {
  test.each([
    ["lookup(['absent', 'list'])", [1]],
    ["lookup('absent', undef, undef, undef)", null],
    ["lookup('absent') |$key| { $key }", 'absent'],
    ["lookup({ name => 'list', merge => 'unique', value_type => Array })", [1, 2]],
    ["lookup('list', { override => { list => 3 } })", 3],
    ["lookup('absent', { default_values_hash => { absent => 4 }, default_value => 5 })", 4],
    ["[hiera('list'), hiera_array('list'), hiera_hash('absent', {})]", [[1], [1, 2], {}]],
  ])('%s', (expression, expected) => {
    expect(evaluate(expression, { files: levels('list: [1]', 'list: [2]') })).toEqual(expected);
  });

  test('a missing key suggests one that is there', () => {
    expect(failure("lookup('pakages')", { files: levels('packages: []') })).toMatchObject({
      code: 'key-not-found',
      hint: "Did you mean 'packages'?",
    });
  });
});

describe('where Puppet is silent, there is one warning and the same result', () => {
  const twice = (expression, options) => {
    const result = compile(`notify { 'a': message => [${expression}, ${expression}] }`, options);
    return { value: result.parameters('Notify[a]').message[1], warnings: result.logs.map((entry) => entry.diagnostic) };
  };

  test('a knockout that removed nothing', () => {
    const merged = "lookup('key', Any, { strategy => deep, knockout_prefix => '--' })";
    expect(twice(merged, { files: levels('key: [--vim]', 'key: [curl]', 'key: [vim]') })).toMatchObject({
      value: ['vim', 'curl'],
      warnings: [{ code: 'idle-knockout', message: expect.stringContaining('--vim') }],
    });
    expect(twice(merged, { files: levels('key: [--vim]', 'key: [vim]') })).toEqual({ value: [], warnings: [] });
  });

  test('a level that needs a legacy fact', () => {
    const options = (includeLegacyFacts) => ({
      facts: includeLegacyFacts ? { osfamily: 'Debian' } : {},
      settings: { includeLegacyFacts, strict: 'error' },
      files: {
        'hiera.yaml': hierarchy('path: "%{::osfamily}.yaml"', 'path: common.yaml'),
        'data/Debian.yaml': 'key: family',
        'data/common.yaml': 'key: common',
      },
    });
    expect(twice("lookup('key')", options(false))).toMatchObject({
      value: 'common',
      warnings: [{ code: 'unset-hierarchy-variable', message: expect.stringContaining('osfamily') }],
    });
    expect(twice("lookup('key')", options(true))).toEqual({ value: 'family', warnings: [] });
  });

  test.each([
    ['"${lookup(\'mode\')}"', '420'],
    ["lookup('text')", 'mode 420'],
    ["String(lookup('mode'))", '420'],
    ["inline_epp('<%= lookup(mode) %>')", '420'],
    ["['chmod', lookup('mode')].join(' ')", 'chmod 420'],
    ["sprintf('%s', lookup('mode'))", '420'],
  ])('an unquoted 0644 in %s', (expression, value) => {
    const files = levels(`text: "mode %{lookup('mode')}"\nmode: 0644`);
    expect(twice(expression, { files })).toMatchObject({
      value,
      warnings: [{ code: 'octal-in-text', place: { line: 2, column: 7 } }],
    });
  });

  test.each(["lookup('mode') + 1", "sprintf('%o', lookup('mode'))", "String(lookup('mode'), '%04o')"])(
    'but none for %s',
    (expression) => expect(twice(expression, { files: levels('mode: 0644') }).warnings).toEqual([]),
  );
});
