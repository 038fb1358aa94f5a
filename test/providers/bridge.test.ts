import { expect, test } from 'vitest';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';

const LIB = 'modules/shelf/lib/puppet';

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

describeNeeding(['isolation', 'puppet'], 'Ruby types through the bridge', () => {
  test('noop, order, convergence, drift and purging are ours, and rollback admits that it has no record', async () => {
    const machine = isolatedMachine(SHELF);
    expect(await machine.apply(MANIFEST, 0, '--noop')).toMatch(/Jar\[a\]\/ensure: .*\(noop\)/);
    await machine.sh('test ! -e shelf');

    await machine.apply(MANIFEST, 2);
    await machine.apply(MANIFEST, 0);
    await machine.sh('printf mould > shelf/a; touch shelf/stray');
    const log = await machine.apply(`${MANIFEST} resources { 'jar': purge => true }`, 2);
    expect(log).toContain("Jar[a]/filling: filling changed 'mould' to 'jam'");
    expect(await machine.sh('grep -r "" shelf | sort')).toBe('shelf/a:jam\nshelf/b:honey\n');
    expect((await machine.bunraku('rollback')).output).toContain('keeps no undo record');
  });

  test('purging spares a resource whose name Ruby munges, and undoes no change made before it', async () => {
    const machine = isolatedMachine({
      list: 'a\nstray\n',
      [`${LIB}/type/entry.rb`]: `
        Puppet::Type.newtype(:entry) do
          ensurable
          newparam(:name) { munge(&:downcase) }
        end`,
      // Like the subclasses of ini_setting, each instance keeps the file from when it first read it.
      [`${LIB}/provider/entry/list.rb`]: `
        Puppet::Type.type(:entry).provide(:list) do
          def self.instances = File.read('@ROOT@/list').split.map { |name| new(name: name) }
          def entries = @entries ||= File.read('@ROOT@/list').split
          def exists? = entries.include?(resource[:name])
          def create = File.write('@ROOT@/list', [*entries, resource[:name]].join(' '))
          def destroy = File.write('@ROOT@/list', (entries - [resource[:name]]).join(' '))
        end`,
    });
    await machine.apply(`entry { ['A', 'b']: ensure => present } resources { 'entry': purge => true }`, 2);
    expect(await machine.sh('cat list')).toBe('a b');
  });

  test('failures, refreshes and secrets are handled as for native types', async () => {
    const machine = isolatedMachine({ ...SHELF, 'shelf/a': 'old-secret' });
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
    expect(await isolatedMachine(SHELF).apply(`jar { 'a/b': }`, 1)).toContain('no slashes');
  });

  test('a Ruby type sees native resources, generates one and sets its content', async () => {
    const machine = isolatedMachine(SHELF);
    await machine.apply(`label { '@ROOT@/label': } notify { ['x', 'y']: }`, 2);
    expect(await machine.sh('cat label')).toBe('Notify[x] Notify[y]');
  });

  test("a module's provider of a core type, and its attribute of a native type, go to Ruby", async () => {
    const machine = isolatedMachine({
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
    const machine = isolatedMachine({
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
          def exists? = false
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

  test('without the library only the Ruby resources fail, saying what to install', async () => {
    const machine = isolatedMachine(SHELF);
    await machine.sh('rm $(gem which puppet)');
    const log = await machine.apply(MANIFEST, 6);
    expect(log).toMatch(/Error: \S+Jar\[a\]: .*Install puppet-agent or openvox-agent/);
    await machine.sh('test -d shelf');
  });

  test('without the library, a foreign system and a foreign provider are each named', async () => {
    const machine = isolatedMachine();
    await machine.sh('rm $(gem which puppet) /etc/debian_version');
    const log = await machine.apply(`package { 'a': ; 'b': provider => zypper }`, 4);
    expect(log).toMatch(/Package\[a\]: .*native only on the Debian and Red Hat families/);
    expect(log).toMatch(/Package\[b\]: .*'zypper' is not among the native ones/);
  });

  test('resource and describe know Ruby types', async () => {
    const machine = isolatedMachine({ ...SHELF, 'shelf/a': 'jam' });
    const listing = await machine.bunraku('resource', 'jar', '--modulepath=@ROOT@/modules');
    expect(listing.output).toBe(
      "jar { 'a':\n  ensure   => 'present',\n  filling  => 'jam',\n  provider => 'glass',\n}\n",
    );
    const description = await machine.bunraku('describe', 'jar', '--modulepath=@ROOT@/modules');
    expect(description.output).toContain('What is in the jar.');
  });
});
