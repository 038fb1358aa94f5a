import { expect, test } from 'vitest';
import { describeNeeding } from '../support/needs.ts';
import { LIB, machineWithoutPuppet } from './support.ts';

const typeThatRuns = (code: string) => ({
  [`${LIB}/type/step.rb`]: 'Puppet::Type.newtype(:step) { ensurable; newparam(:name) }',
  [`${LIB}/provider/step/only.rb`]: `
    Puppet::Type.type(:step).provide(:only) do
      def exists?; false; end
      def create
        ${code}
      end
    end`,
});

/** Keeps its gems as files, and knows version 2.0 of each. */
const GEM = `#!/bin/sh
echo "$*" >>@ROOT@/calls
case "$*" in
  'list --local') cat @ROOT@/gems/* ;;
  'list --remote'*) echo 'kept (2.0, 1.0)' ;;
  install*kept*) echo 'kept (2.0)' >@ROOT@/gems/kept ;;
  install*) echo 'new (2.0)' >@ROOT@/gems/new ;;
  uninstall*) rm @ROOT@/gems/$4 ;;
esac`;

const childOf = (parent: string, body: string) => ({
  [`${LIB}/provider/package/own.rb`]: `
    require 'puppet/provider/package/${parent}'
    Puppet::Type.type(:package).provide(:own, parent: :${parent}) do
      ${body}
    end`,
});

describeNeeding(['isolation', 'ruby'], 'what providers ask of the run', () => {
  test('one ends the run, and its at_exit work is done and outlives Ruby', async () => {
    const machine = await machineWithoutPuppet(
      typeThatRuns(`
        Puppet::Application.stop!
        File.write('@ROOT@/temporary', Tempfile.new('secret').path)
        at_exit { system("(sleep 0.3; echo #{Puppet::Application.stop_requested?} >@ROOT@/left) >/dev/null 2>&1 &") }`),
    );
    const log = await machine.apply(`step { 'a': ensure => present } file { '@ROOT@/later': ensure => file }`, 2);
    expect(log).toContain('A resource ended the run');
    expect(log).not.toContain('Error');
    await machine.sh('test ! -e later; test ! -e "$(cat temporary)"');
    expect(await machine.sh('for _ in $(seq 100); do test -s left || sleep 0.1; done; cat left')).toBe('true\n');
  });

  test('at_exit work that fails is told of', async () => {
    const machine = await machineWithoutPuppet(typeThatRuns(`at_exit { abort 'too late' }`));
    expect(await machine.apply(`step { 'a': ensure => present }`, 2)).toContain('at_exit work failed');
  });

  test('versions and data types work on the node, in providers and facts', async () => {
    const machine = await machineWithoutPuppet({
      ...typeThatRuns(`
        version = SemanticPuppet::Version.parse('1.10.0')
        type = Puppet::Pops::Types::TypeParser.singleton.parse('Array[Integer[1, 5]]')
        inferred = Puppet::Pops::Types::TypeCalculator.infer_set([1, 'two'])
        notice([version > SemanticPuppet::Version.parse('1.9.0'), SemanticPuppet::Version.valid?('1.x'),
                %w[^1.2.0 2.x].map { |range| SemanticPuppet::VersionRange.parse(range).include?(version) },
                type.instance?([5]), type.instance?([6]), type.element_type.to, Facter.value(:minor)].join(' '))
        notice(Puppet::Pops::Types::TypeMismatchDescriber.singleton.describe_mismatch('It', type, inferred))`),
      'modules/shelf/lib/facter/minor.rb': `Facter.add(:minor) { setcode { SemanticPuppet::Version.parse('3.4.5').minor } }`,
    });
    const log = await machine.apply(`step { 'a': ensure => present }`, 2);
    expect(log).toContain('true false true false true false 5 4');
    expect(log).toMatch(/It index 1 expects an Integer.*, got String/);
  });

  test('a service that is stopped for a file that is about to change runs again after a rollback', async () => {
    const machine = await machineWithoutPuppet({
      running: '',
      config: 'old',
      ...typeThatRuns(`
        file, service = %w[File[@ROOT@/config] Service[app]].map { |ref| resource.catalog.resource(ref) }
        current = file.retrieve_resource
        return notice("still a #{current[:ensure]}") if file.properties.all? { |it| it.safe_insync?(current[it.name]) }

        wanted = Puppet::Resource.new(:service, 'app', parameters: service.to_hash.merge(ensure: 'stopped').compact)
        Puppet::Resource.indirection.save(wanted, 'service/app')`),
    });
    const manifest = `step { 'a': ensure => present } -> file { '@ROOT@/config': content => 'new' }
      -> service { 'app': ensure => running, provider => base,
                   status => 'test -e running', start => 'touch running', stop => 'rm running' }`;
    const log = await machine.apply(manifest, 2);
    expect(log).toContain("'stopped' to 'running'");
    expect(log).not.toContain('Warning');
    await machine.rollback(0);
    expect(await machine.sh('test -e running; cat config; printf new >config')).toBe('old');
    expect(await machine.apply(manifest, 2)).toContain('still a file');
  });

  test('an action is tried again as often as it may be', async () => {
    const machine = await machineWithoutPuppet(
      typeThatRuns(`
        tries = 0
        attempt = -> { Puppet::Util::RetryAction.retry_action(retries: 1, retry_exceptions: [IOError]) { (tries += 1) == 2 ? 'done' : raise(IOError, "try #{tries}") } }
        notice("#{attempt.call} at #{tries}")
        attempt.call`),
    );
    expect(await machine.apply(`step { 'a': ensure => present }`, 4)).toMatch(/done at 2.*1 exceeded: try 4/s);
  });

  test('the relationship graph has declared and automatic edges, and leads through classes', async () => {
    const machine = await machineWithoutPuppet(
      typeThatRuns(`
        graph = resource.catalog.relationship_graph
        %i[direct_dependencies_of dependencies dependents].each { |way| notice("#{way}: #{graph.send(way, resource).map(&:ref).sort.join(' ')}.") }`),
    );
    const log = await machine.apply(
      `class later { notify { 'inside': } } include later
       file { ['@ROOT@/d', '@ROOT@/d/e']: ensure => directory }
       File['@ROOT@/d/e'] -> step { 'a': ensure => present } -> Class['later']`,
      2,
    );
    expect(log).toContain('direct_dependencies_of: File[@ROOT@/d/e].');
    expect(log).toContain('dependencies: File[@ROOT@/d/e] File[@ROOT@/d].');
    expect(log).toContain('dependents: Notify[inside].');
  });
});

describeNeeding(['isolation', 'ruby'], "a module's package provider with a native parent", () => {
  test('a child of gem uses its own program, converges, and is rolled back', async () => {
    const machine = await machineWithoutPuppet({
      'bin/own-gem': GEM,
      'gems/kept': 'kept (1.0)\n',
      'gems/old': 'old (1.0)\n',
      ...childOf('gem', `commands gemcmd: 'own-gem'\n def install_options; [*super, '--own']; end`),
    });
    const manifest = `package { default: provider => own; 'new': ensure => '>= 2'; 'old': ensure => absent; 'kept': ensure => latest }`;
    await machine.apply(`package { 'new': provider => own }`, 2);
    expect(await machine.sh('grep ^install calls')).toBe('install --no-document new --own\n');
    await machine.rollback(0);
    expect(await machine.sh('ls gems; echo "new (2.0)" >gems/new')).toBe('kept\nold\n');
    await machine.apply(manifest, 2);
    expect(await machine.sh('cat gems/*')).toBe('kept (2.0)\nnew (2.0)\n');
    await machine.apply(manifest, 0);
  });

  test('a child of pip names its program in cmd', async () => {
    const machine = await machineWithoutPuppet({
      'bin/own-pip': '#!/bin/sh\necho "$*" >>@ROOT@/calls\n[ $1 != list ] || echo Old==1.0',
      ...childOf('pip', `def self.cmd; %w[no-such-pip own-pip]; end`),
    });
    expect(await machine.apply(`package { 'old': provider => own, ensure => '2.0' }`, 0, '--noop')).toContain(
      "current_value '1.0'",
    );
  });

  test('one that replaces an inner step of its parent is refused', async () => {
    const machine = await machineWithoutPuppet(childOf('apt', 'def aptget(*); end'));
    expect(await machine.apply(`package { 'a': provider => own }`, 1)).toContain(
      "'aptget' of Puppet's package provider",
    );
  });
});
