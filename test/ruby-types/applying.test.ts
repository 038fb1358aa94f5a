import { expect, test } from 'vitest';
import { describeNeeding } from '../support/needs.ts';
import { LIB, machineWithoutPuppet } from './support.ts';

const SHELF = {
  [`${LIB}/type/jar.rb`]: `
    Puppet::Type.newtype(:jar) do
      @doc = 'A file on the shelf.'
      ensurable
      newparam(:name) { validate { |name| raise ArgumentError, 'no slashes' if name.include?('/') } }
      newproperty(:filling) { desc 'What is in the jar.' }
      autorequire(:file) { ['@ROOT@/shelf'] }
      def refresh
        File.write('@ROOT@/refreshed', self[:name])
      end
    end`,
  [`${LIB}/provider/jar/glass.rb`]: `
    Puppet::Type.type(:jar).provide(:glass) do
      confine kernel: 'Linux'
      mk_resource_methods
      def self.instances
        Dir['@ROOT@/shelf/*'].sort.map { |path| new(name: File.basename(path), ensure: :present, filling: File.read(path)) }
      end
      def self.prefetch(jars)
        instances.each { |found| jars[found.name]&.provider = found }
      end
      def exists?
        @property_hash[:ensure] == :present
      end
      def create
        raise Puppet::Error, 'the jar broke' if resource[:name] == 'cracked'
        @property_hash.update(ensure: :present, filling: resource[:filling])
      end
      def destroy
        @property_hash[:ensure] = :absent
      end
      def flush
        path = "@ROOT@/shelf/#{resource[:name]}"
        exists? ? File.write(path, filling) : File.delete(path)
      end
    end`,
  [`${LIB}/type/label.rb`]: `
    Puppet::Type.newtype(:label) do
      newparam(:name)
      def generate
        [Puppet::Type.type(:file).new(path: self[:name], ensure: :file)]
      end
      def eval_generate
        catalog.resource(:file, self[:name])[:content] = catalog.resources.grep(Puppet::Type.type(:notify)).join(' ')
        []
      end
    end`,
};

const MANIFEST = `
  jar { 'a': filling => 'jam'; 'b': filling => 'honey' }
  file { '@ROOT@/shelf': ensure => directory }`;

describeNeeding(['isolation', 'ruby'], 'Ruby types with no Puppet', () => {
  test('noop, order, convergence, drift, purging and rollback are ours', async () => {
    const machine = await machineWithoutPuppet(SHELF);
    expect(await machine.apply(MANIFEST, 0, '--noop')).toMatch(/Jar\[a\]\/ensure: .*\(noop\)/);
    await machine.sh('test ! -e shelf');

    await machine.apply(MANIFEST, 2);
    await machine.apply(MANIFEST, 0);
    await machine.sh('printf mould > shelf/a; touch shelf/stray');
    const log = await machine.apply(`${MANIFEST} resources { 'jar': purge => true }`, 2);
    expect(log).toContain("Jar[a]/filling: filling changed 'mould' to 'jam'");
    expect(await machine.sh('grep -r "" shelf | sort')).toBe('shelf/a:jam\nshelf/b:honey\n');
    await machine.rollback(0);
    expect(await machine.sh('grep -c "" shelf/*; cat shelf/a')).toBe('shelf/a:1\nshelf/b:1\nshelf/stray:0\nmould');
  });

  test('purging spares a resource whose name Ruby munges, and undoes no change made before it', async () => {
    const machine = await machineWithoutPuppet({
      list: 'a\nstray\n',
      [`${LIB}/type/entry.rb`]: `
        Puppet::Type.newtype(:entry) do
          ensurable
          newparam(:name) { munge(&:downcase) }
        end`,
      // Like the subclasses of ini_setting, each instance keeps the file from when it first read it.
      [`${LIB}/provider/entry/list.rb`]: `
        Puppet::Type.type(:entry).provide(:list) do
          def self.instances; File.read('@ROOT@/list').split.map { |name| new(name: name) }; end
          def entries; @entries ||= File.read('@ROOT@/list').split; end
          def exists?; entries.include?(resource[:name]); end
          def create; File.write('@ROOT@/list', [*entries, resource[:name]].join(' ')); end
          def destroy; File.write('@ROOT@/list', (entries - [resource[:name]]).join(' ')); end
        end`,
    });
    await machine.apply(`entry { ['A', 'b']: ensure => present } resources { 'entry': purge => true }`, 2);
    expect(await machine.sh('cat list')).toBe('a b');
  });

  test('failures, refreshes and secrets are handled as for native types', async () => {
    const machine = await machineWithoutPuppet({ ...SHELF, 'shelf/a': 'old-secret' });
    const log = await machine.apply(
      `jar { 'cracked': ensure => present } -> notify { 'dependent': }
       notify { 'poke': } ~> jar { 'a': filling => Sensitive('new-secret') }`,
      6,
    );
    expect(log).toMatch(/Error: \S+Jar\[cracked\]\/ensure: .*the jar broke/);
    expect(log).toMatch(/Notify\[dependent\]: Skipping/);
    expect(log).not.toContain('-secret');
    expect(await machine.sh('cat shelf/a refreshed')).toBe('new-secreta');
  });

  test("the type's own validation refuses the catalog", async () => {
    const machine = await machineWithoutPuppet(SHELF);
    expect(await machine.apply(`jar { 'a/b': }`, 1)).toContain('no slashes');
  });

  test('a Ruby type sees native resources, generates one and sets its content', async () => {
    const machine = await machineWithoutPuppet(SHELF);
    await machine.apply(`label { '@ROOT@/label': } notify { ['x', 'y']: }`, 2);
    expect(await machine.sh('cat label')).toBe('Notify[x] Notify[y]');
  });

  test("a module's provider of a core type, and its attribute of a native type, go to Ruby", async () => {
    const machine = await machineWithoutPuppet({
      [`${LIB}/provider/package/crate.rb`]: `
        Puppet::Type.type(:package).provide(:crate) do
          def properties
            { ensure: File.exist?('@ROOT@/crated') ? '1' : :absent }
          end
          def install
            File.write('@ROOT@/crated', resource[:name])
          end
        end`,
      [`${LIB}/type/anchor.rb`]: `
        Puppet::Type.newtype(:anchor) do
          newparam(:name)
          newparam(:depth)
          def refresh
            File.write('@ROOT@/anchored', self[:depth])
          end
        end`,
    });
    await machine.apply(`package { 'tea': provider => crate } ~> anchor { 'a': depth => 'deep' }`, 2);
    expect(await machine.sh('cat crated anchored')).toBe('teadeep');
  });

  test("a provider finds a finished resource, its state folder, modules' lenses and the system's PATH", async () => {
    const machine = await machineWithoutPuppet({
      [`${LIB}/type/probe.rb`]: `
        Puppet::Type.newtype(:probe) do
          ensurable
          newparam(:name)
          newparam(:stage_of_life)
          def finish
            self[:stage_of_life] = 'finished'
            super
          end
        end`,
      [`${LIB}/provider/probe/look.rb`]: `
        Puppet::Type.type(:probe).provide(:look) do
          def exists?; false; end
          def create
            Puppet.lookup(:current_environment).each_plugin_directory { |folder| notice("plugins in #{folder}") }
            notice("#{resource[:stage_of_life]} #{Dir.exist?(Puppet[:statedir])} #{Puppet::Util.which('gem')}")
          end
        end`,
    });
    const packaged = '/opt/puppetlabs/puppet/bin';
    await machine.sh(`mkdir -p ${packaged}; ln -s $(command -v ruby) $(command -v gem) ${packaged}`);
    const log = await machine.apply(`probe { 'a': ensure => present }`, 2);
    expect(log).toContain('plugins in @ROOT@/modules/shelf/lib');
    expect(log).toContain(`finished true ${await machine.sh('command -v gem')}`);
  });

  test('a property is compared after those before it have changed, and one that cannot be compared fails alone', async () => {
    const machine = await machineWithoutPuppet({
      [`${LIB}/type/box.rb`]: `
        Puppet::Type.newtype(:box) do
          newparam(:name)
          newproperty(:width)
          newproperty(:fits) { define_method(:insync?) { |_| should == 'moot' ? raise('no ruler') : provider.width == 2 } }
          newproperty(:lid)
        end`,
      [`${LIB}/provider/box/memory.rb`]: 'Puppet::Type.type(:box).provide(:memory) { mk_resource_methods }',
    });
    expect(await machine.apply(`box { 'a': width => 2, fits => yes }`, 2)).not.toContain('/fits');
    const manifest = `box { 'a': fits => moot, lid => on }`;
    expect(await machine.apply(manifest, 6)).toMatch(/Error: \S+\/fits: .*no ruler\n.*\/lid: defined/);
    expect(await machine.apply(manifest, 4, '--noop')).toMatch(/Error: \S+\/fits: .*no ruler/);
  });

  test('a resource with a late Deferred value is prefetched and ordered like the others', async () => {
    const machine = await machineWithoutPuppet(SHELF);
    const manifest = `
      jar { 'a': filling => Deferred('file', ['@ROOT@/recipe']), require => File['@ROOT@/recipe']; 'b': filling => 'honey' }
      file { '@ROOT@/recipe': content => 'jam'; '@ROOT@/shelf': ensure => directory }`;
    await machine.apply(manifest, 2, '--no-preprocess_deferred');
    expect(await machine.sh('cat shelf/a')).toBe('jam');
    await machine.apply(
      `jar { 'b': filling => 'honey' } -> jar { 'a': filling => Deferred('downcase', ['JAM']) }`,
      0,
      '--no-preprocess_deferred',
    );
  });

  test('a relationship that a type gives itself as it is built holds', async () => {
    const machine = await machineWithoutPuppet({
      [`${LIB}/type/knock.rb`]: `
        Puppet::Type.newtype(:knock) do
          newparam(:name)
          newproperty(:done) { defaultto 'yes'; define_method(:retrieve) { 'no' }; define_method(:sync) {} }
          def initialize(*)
            super
            self[:notify] = ['Exec[door]', 'Exec[window]'].select { |ref| catalog.resource(ref) }
          end
        end`,
    });
    await machine.apply(
      `exec { 'door': command => '/bin/touch @ROOT@/opened', refreshonly => true } knock { 'a': }`,
      2,
    );
    await machine.sh('test -e opened');
  });

  test('a provider stops a native service, reads a native file, and sees a fact whose tool came in the run', async () => {
    const machine = await machineWithoutPuppet({
      running: '',
      'modules/shelf/lib/facter/late.rb': `Facter.add(:late) { setcode { File.read('@ROOT@/tool') if File.exist?('@ROOT@/tool') } }`,
      [`${LIB}/type/chore.rb`]: `
        Puppet::Type.newtype(:chore) do
          ensurable
          newparam(:name)
          define_method(:exists?) { false }
          def create
            Puppet::Type.type(:service).new(name: 'x', provider: :base, status: 'test -e running', stop: 'rm running').provider.stop
            notice("#{Puppet::Resource.indirection.find('file//etc')[:ensure].inspect} #{Facter.value(:late)}")
          end
        end`,
    });
    const log = await machine.apply(`file { '@ROOT@/tool': content => 'v2' } -> chore { 'a': ensure => present }`, 2);
    expect(log).toContain('Chore[a]: :directory v2');
    await machine.sh('test ! -e running');
  });

  test("a secret in a provider's command line stays out of the debug log", async () => {
    const machine = await machineWithoutPuppet({
      [`${LIB}/type/safe.rb`]: 'Puppet::Type.newtype(:safe) { ensurable; newparam(:name); newparam(:code) }',
      [`${LIB}/provider/safe/dial.rb`]: `
        Puppet::Type.type(:safe).provide(:dial) do
          commands dial: 'true'
          define_method(:exists?) { false }
          define_method(:create) { dial(resource[:code]) }
        end`,
    });
    const log = await machine.apply(`safe { 'a': ensure => present, code => Sensitive('open-sesame') }`, 2, '--debug');
    expect(log).toMatch(/Executing: '\S+true \[redacted\]'/);
  });

  test("a module's exec provider runs checks and commands, with a library that only Puppet brings", async () => {
    const machine = await machineWithoutPuppet({
      [`${LIB}/provider/exec/shout.rb`]: `
        require 'deep_merge'
        Puppet::Type.type(:exec).provide(:shout, parent: :shell) do
          def run(command, check = false)
            super("#{command} #{{ words: ['a'] }.deep_merge!(words: ['b'])[:words].join if command.include?('>')}", check)
          end
        end`,
    });
    const manifest = `exec { 'echo >>@ROOT@/said': provider => shout, unless => 'test -e @ROOT@/said' }`;
    await machine.apply(manifest, 2);
    await machine.apply(manifest, 0);
    expect(await machine.sh('cat said')).toBe('ab\n');
    expect(await machine.apply(`exec { 'sleep 30': provider => shout, timeout => 0.1 }`, 4)).toContain('timeout');
  });

  test('every failed pre-run check is told, and a type with no usable provider fails after the rest', async () => {
    const machine = await machineWithoutPuppet({
      [`${LIB}/type/engine.rb`]: `
        Puppet::Type.newtype(:engine) do
          ensurable
          newparam(:name)
          define_method(:pre_run_check) { raise Puppet::Error, "no #{name}" unless name == 'ready' }
        end`,
      [`${LIB}/provider/engine/steam.rb`]: `Puppet::Type.type(:engine).provide(:steam) { commands boiler: 'no-such-tool' }`,
    });
    const refusal = await machine.apply(`notify { 'hello': } engine { ['fuel', 'oil']: }`, 1);
    expect(refusal).toMatch(/Engine\[fuel\]: no fuel\n.*Engine\[oil\]: no oil/);
    expect(refusal).not.toContain('hello');
    expect(await machine.apply(`engine { 'ready': ensure => present } notify { 'hello': }`, 6)).toMatch(
      /hello[^]*Error: Could not find a suitable provider for engine, which Engine\[ready\] needs/,
    );
  });

  test("what a type generates before the run does not hold up the type's dependents, and what it expands does", async () => {
    const machine = await machineWithoutPuppet({
      [`${LIB}/type/seed.rb`]: `
        Puppet::Type.newtype(:seed) do
          newparam(:name)
          def generate; [Puppet::Type.type(:notify).new(name: 'early')]; end
          def eval_generate; [Puppet::Type.type(:notify).new(name: 'late')]; end
        end`,
    });
    const log = await machine.apply(`notify { 'after': } seed { 'a': before => Notify['after'] }`, 2);
    expect(log.match(/(?<=^Notice: )\w+$/gm)).toEqual(['late', 'after', 'early']);
  });

  test('resource and describe know Ruby types', async () => {
    const machine = await machineWithoutPuppet({ ...SHELF, 'shelf/a': 'jam' });
    const listing = await machine.bunraku('resource', 'jar', '--modulepath=@ROOT@/modules');
    expect(listing.output).toBe(
      "jar { 'a':\n  ensure   => 'present',\n  filling  => 'jam',\n  provider => 'glass',\n}\n",
    );
    const description = await machine.bunraku('describe', 'jar', '--modulepath=@ROOT@/modules');
    expect(description.output).toContain('What is in the jar.');
  });
});
