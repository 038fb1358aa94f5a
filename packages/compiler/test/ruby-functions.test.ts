import { catalogToJson } from '@bunraku/catalog';
import { expect, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { legacy, modern, rubySite } from './support/ruby-site.ts';

describeNeeding(['ruby'], 'functions in the current API', () => {
  test("local types and the manifests' aliases choose the signature", () => {
    const site = rubySite({
      'modules/kit/types/port.pp': 'type Kit::Port = Integer[1, 65535]',
      ...modern(
        'kit::sort',
        `local_types { type 'Tree = Array[Variant[Kit::Port, Tree]]' }
         dispatch(:tree) { param 'Tree', :tree }
         dispatch(:words) { required_repeated_param 'String', :words }
         argument_mismatch(:complain) { param 'Boolean', :flag }
         def tree(tree) tree.flatten.sort end
         def words(*words) words.sort end
         def complain(flag) "cannot sort #{flag}" end`,
      ),
    });
    expect(site.value("[kit::sort([443, [80]]), kit::sort('b', 'a')]")).toEqual([
      [80, 443],
      ['a', 'b'],
    ]);
    expect(site.failure('kit::sort(true)').message).toBe("'kit::sort' cannot sort true");
    expect(site.failure('kit::sort([0])').code).toBe('argument-mismatch');
    expect(site.failure('kit::sort()').code).toBe('argument-mismatch');
  });

  test('the return type is checked', () => {
    const site = rubySite(modern('liar', "dispatch(:liar) { return_type 'String' }\ndef liar() 1 end"));
    expect(site.failure('liar()').message).toMatch(/returned from 'liar' expects a String/);
  });

  test("a block's arity chooses the signature, and next, break and return leave it", () => {
    const site = rubySite(
      modern(
        'walk',
        `dispatch(:pairs) { block_param 'Callable[2,2]', :block }
         dispatch(:items) { block_param 'Callable[1,1]', :block }
         def pairs() yield(1, 2) end
         def items
           seen = []
           loop { seen << yield(seen.size) }
           seen
         end`,
      ),
    );
    expect(site.value('walk() |$a, $b| { $a + $b }')).toBe(3);
    expect(site.value("walk() |$n| { if $n == 2 { break() } if $n == 0 { next('zero') } $n }")).toEqual(['zero', 1]);
    expect(site.value('early()', "function early() { walk() |$n| { return('out') } 'end' }")).toBe('out');
  });

  test('a function may override call to get the scope', () => {
    const site = rubySite(
      modern(
        'peek',
        `dispatch(:peek) { param 'Any', :scope; param 'String', :name }
         def call(scope, *args) self.class.dispatcher.dispatch(self, scope, [scope] + args) end
         def peek(scope, name) scope[name] end`,
      ),
    );
    expect(site.value("with(5) |$local| { peek('local') }")).toBe(5);
    expect(site.failure('peek(1)').code).toBe('argument-mismatch');
  });

  test('rich values pass through unchanged', () => {
    const site = rubySite(modern('same', 'def same(value) value end'));
    const values = `[1.0, 9007199254740993, default, /a+/, Integer[1, 2], File['/a'], Class['main'], Binary('AAEC'),
      Timestamp('2020-01-02'), Timespan(5), SemVer('1.2.3'), Deferred('f', [1]), { [1] => undef }]`;
    expect(site.value(`${values}.filter |$v| { same($v) != $v or type(same($v)) != type($v) }`)).toEqual([]);
    expect(site.value("same(Sensitive('s')).then |$s| { [$s =~ Sensitive, $s.unwrap] }")).toEqual([true, 's']);
  });

  test('a Ruby object in a parameter is warned of, and a symbol is not', () => {
    const site = rubySite(modern('both', "def both() [IPAddr.new('10.0.0.1'), :word] end"));
    site.compile("notify { 'object': message => [both()[0]]; 'symbol': message => both()[1] }");
    expect(site.logs.map(({ message }) => message)).toEqual([
      expect.stringContaining('Notify[object] holds a Ruby object'),
    ]);
  });

  test("Ruby's own objects can be printed and handed back", () => {
    const site = rubySite({
      ...modern('network', 'def network(text) { base: IPAddr.new(text) } end'),
      ...modern('last_of', 'def last_of(network) network[:base].to_range.last.to_s end'),
    });
    expect(site.value('[last_of($n), "${$n.values[0]}"]', "$n = network('10.0.0.0/30')")).toEqual([
      '10.0.0.3',
      '10.0.0.0',
    ]);
  });

  test("Ruby's own objects are text in a catalog", () => {
    const site = rubySite(modern('made', "def made() [:name, Pathname.new('/etc')] end"));
    expect(catalogToJson(site.compile("notify { 'n': message => made() }"))).toContain('"message":["name","/etc"]');
  });

  test('data types answer questions', () => {
    const site = rubySite(
      modern(
        'probe',
        `def probe(type)
           types = Puppet::Pops::Types
           [type.is_a?(types::PIntegerType), type.instance?(3), type.instance?(9), types::TypeParser.singleton.parse('Numeric').assignable?(type),
            types::TypeCalculator.infer_set('a').name]
         end`,
      ),
    );
    expect(site.value('probe(Integer[1, 5])')).toEqual([true, true, false, true, 'String']);
  });

  test('cache_param lasts for one compile', () => {
    const body =
      'dispatch(:count) { cache_param }\ndef count(cache) cache.retrieve(self).then { |c| c[:n] = c.fetch(:n, 0) + 1 } end';
    const site = rubySite(modern('tally', body, 'InternalFunction'));
    expect([site.value('[tally(), tally()]'), site.value('tally()')]).toEqual([[1, 2], 1]);
  });

  test("a Hiera backend's cache holds any object for one compile", () => {
    const site = rubySite({
      'hiera.yaml': 'version: 5\nhierarchy: [{ name: own, lookup_key: kit::backend }]',
      ...modern(
        'kit::backend',
        `dispatch(:find) { param 'String', :key; param 'Hash', :options; param 'Puppet::LookupContext', :context }
         def find(key, _options, context)
           context.not_found unless key.start_with?('n')
           context.cache(:counter, (1..Float::INFINITY).each) unless context.cache_has_key(:counter)
           context.interpolate("%{facts.kernel}-#{context.environment_name}-#{context.cached_value(:counter).next}")
         end`,
      ),
    });
    const lookups = "[lookup('n1'), lookup('n2'), lookup('other', undef, undef, 'none')]";
    const expected = ['Linux-production-1', 'Linux-production-2', 'none'];
    expect([site.value(lookups), site.value(lookups)]).toEqual([expected, expected]);
  });
});

describeNeeding(['ruby'], 'functions in the legacy API', () => {
  test("arguments are Puppet 3's, and `return` works", () => {
    const site = rubySite(legacy('show', 'return args.flatten.map { |a| "#{a.class}:#{a}" }\n0'));
    expect(site.value("show(undef, [undef], /a/, File['/a'], Class['main'])")).toEqual([
      'String:',
      'NilClass:',
      'String:/a/',
      'Puppet::Resource:File[/a]',
      'Puppet::Resource:Class[Main]',
    ]);
  });

  test('a function may call another that its own file defines', () => {
    const site = rubySite({
      'modules/kit/lib/puppet/parser/functions/flags.rb': `module Puppet::Parser::Functions
        newfunction(:'kit::number', type: :rvalue) { |args| "#{args[0].inspect}#{$count = $count.to_i + 1}" }
        newfunction(:flags, type: :rvalue) { |args| call_function('kit::number', [nil]) }
      end`,
    });
    expect(site.value('Integer[1, 4].map |$i| { flags() }')).toEqual(['""1', '""2', '""3', '""4']);
  });

  test('arity is checked, and a statement has no value', () => {
    const site = rubySite(legacy('two', '5', 'arity: 2'));
    expect(site.value('two(1, 2)')).toBeNull();
    expect(site.failure('two(1)').message).toMatch(/Wrong number of arguments given \(1 for 2\)/);
  });

  test('the catalog can be read and changed', () => {
    const site = rubySite(
      legacy(
        'inspect_catalog',
        `found = findresource('File[/a]')
         found[:owner] = 'svc'
         [found[:mode], found['require'].to_s, found.tagged?('x'), findresource('File', '/b'), catalog.classes.include?('app'),
          catalog.resources.count { |r| r.type == 'File' }, resource.to_s, source.name, compiler.environment.to_s]`,
      ),
    );
    const code = `notify { 'n': } file { '/a': mode => '0600', tag => x, require => Notify['n'] }
      class app { $seen = inspect_catalog() } include app`;
    expect(site.value('$app::seen', code)).toEqual([
      '0600',
      'Notify[n]',
      true,
      null,
      true,
      1,
      'Class[App]',
      'app',
      'production',
    ]);
    expect(site.parameter(code, '/a', 'owner')).toBe('svc');
  });

  test("a failure in a called function can be rescued as Puppet's", () => {
    const site = rubySite(
      legacy('attempt', "begin\nfunction_fail(['no'])\nrescue Puppet::ParseError => e\ne.message\nend"),
    );
    expect(site.value('attempt()')).toBe('no');
  });

  test("requiring Puppet's own files does not load an installed Puppet", () => {
    const body =
      "require 'puppet'\nrequire 'puppet/parser/functions'\n[Puppet.version, $LOADED_FEATURES.grep(%r{(?<!puppet_shim)/puppet(\\.rb|/)})]";
    expect(rubySite(legacy('loaded', body)).value('loaded()')).toEqual(['7.34.0', []]);
  });

  test('what it logs reaches the compile', () => {
    const site = rubySite(
      legacy('talk', "Puppet.warning('a')\nnotice('b')\n2.times { Puppet.deprecation_warning('c') }"),
    );
    site.compile('talk()');
    expect(site.logs.map(({ level, message }) => `${level} ${message}`)).toEqual([
      'warning a',
      'notice b',
      'warning c',
    ]);
  });

  test("Ruby's version comparison agrees with the built-in one", () => {
    const versions = "['1', '1.0', '1.10', '1.9', '1.09', '1-2', '1.a', '1.B', '1a', '2.0.0-rc1', '', '01']";
    const site = rubySite(legacy('in_ruby', 'Puppet::Util::Package.versioncmp(*args)'));
    const disagreements = `$all.map |$a| { $all.map |$b| { [true, false].filter |$z| { in_ruby($a, $b, $z) != versioncmp($a, $b, $z) }.map |$z| { "$a $b $z" } } }.flatten`;
    expect(site.value(disagreements, `$all = ${versions} - ''`)).toEqual([]);
  });
});
