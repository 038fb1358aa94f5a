import { expect, test } from 'vitest';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';
import { LIB, machineWithoutPuppet } from './support.ts';

const FIRST = `file { '@ROOT@/first': ensure => file }`;

const typeThatRuns = (name: string, code: string) => ({
  [`${LIB}/type/${name}.rb`]: `Puppet::Type.newtype(:${name}) { ensurable; newparam(:name) }`,
  [`${LIB}/provider/${name}/only.rb`]: `
    Puppet::Type.type(:${name}).provide(:only) do
      def exists?; false; end
      def create
        ${code}
      end
    end`,
});

describeNeeding(['isolation', 'ruby'], 'what cannot be run is refused before any change', () => {
  test('every missing provider and part of the API is named', async () => {
    const machine = await machineWithoutPuppet({
      ...typeThatRuns('one', 'Puppet::Transaction::Report.new'),
      ...typeThatRuns('two', 'Puppet::Util.safe_posix_fork {}'),
      [`${LIB}/provider/package/vendored.rb`]: 'Puppet::Type.type(:package).provide(:vendored, parent: :portage) {}',
    });
    const log = await machine.apply(
      `${FIRST} one { 'a': ensure => present } two { 'a': ensure => present }
       package { 'a': provider => vendored } service { 'a': provider => smf }`,
      1,
    );
    expect(log).toMatch(/Puppet::Transaction is .*one\/only\.rb:5/);
    expect(log).toMatch(/Puppet::Util\.safe_posix_fork is .*two\/only\.rb:5/);
    expect(log).toContain("provider 'portage', the parent of 'vendored'");
    expect(log).toContain("service provider 'smf' is neither native");
    await machine.sh('test ! -e first');
  });

  test('a name in a comment, behind a guard, in a rescue, for Windows or of the module itself is no reason to refuse', async () => {
    const machine = await machineWithoutPuppet({
      [`${LIB}/util/pantry.rb`]: 'module Puppet::Util::Pantry; def self.stock; end; end',
      ...typeThatRuns(
        'fine',
        `# Puppet::Transaction would know
         notice('not Puppet::Indirector')
         Puppet::Face.list if defined?(Puppet::Face)
         Puppet::Util::Windows::Registry.open if Puppet::Util::Platform.windows?
         begin
           raise IOError
         rescue Puppet::LockTimeout, Puppet::HTTP::RouteError
           raise 'the wrong handler'
         rescue IOError
         end
         require 'puppet/util/pantry'
         Puppet::Util::Pantry.stock`,
      ),
    });
    await machine.apply(`fine { 'a': ensure => present }`, 2);
  });

  test('a provider whose command arrives later in the run works', async () => {
    const machine = await machineWithoutPuppet({
      [`${LIB}/type/late.rb`]: 'Puppet::Type.newtype(:late) { ensurable; newparam(:name) }',
      [`${LIB}/provider/late/tool.rb`]: `
        Puppet::Type.type(:late).provide(:tool) do
          commands tool: '@ROOT@/tool'
          def exists?; false; end
          def create; tool; end
        end`,
    });
    const tool = `file { '@ROOT@/tool': mode => '0755', content => "#!/bin/sh\ntouch @ROOT@/ran" }`;
    await machine.apply(`late { 'a': ensure => present } ${tool}`, 2);
    await machine.sh('test -e ran');
  });

  test('a broken Ruby refuses a Ruby type, and is not needed for the native copies of module types', async () => {
    const machine = isolatedMachine(
      {
        notes: '',
        'modules/lib/lib/puppet/type/file_line.rb':
          'Puppet::Type.newtype(:file_line) do\n  ensurable\n  newparam(:name)\n  newparam(:path)\n  newproperty(:line)\nend',
      },
      { BUNRAKU_RUBY: '/bin/false' },
    );
    expect(await machine.apply(`${FIRST} yumrepo { 'a': }`, 1)).toContain('The type yumrepo needs Ruby');
    await machine.sh('test ! -e first');
    await machine.apply(`file_line { 'a': path => '@ROOT@/notes', line => 'x' }`, 2);
    expect(await machine.apply(`file_line { 'a': path => '@ROOT@/notes', after => 'x' }`, 1)).toContain("'after'");
  });

  test.each([
    ['a broken Ruby', 'true', { BUNRAKU_RUBY: '/bin/false' }, 'does not start'],
    ['a fact that needs API that is missing', 'Puppet::Indirector.list rescue nil', {}, 'Puppet::Indirector'],
    ['a fact that ends Ruby', 'exit!', {}, 'ended unexpectedly'],
  ])('%s stops the run', async (_, code, variables, words) => {
    const fact = { 'modules/shelf/lib/facter/role.rb': `Facter.add(:role) { setcode { ${code} } }` };
    const machine = isolatedMachine(fact, variables);
    expect(await machine.apply(FIRST, 1)).toContain(words);
    await machine.sh('test ! -e first');
  });
});

describeNeeding(['isolation', 'puppet'], "an installed Puppet's providers", () => {
  test("a rarer one is loaded on the stand-in, and so is the parent of a module's", async () => {
    const machine = isolatedMachine({
      'bin/opkg': '#!/bin/sh\necho "$@" >>@ROOT@/calls\n[ "$*" != "list-installed old" ] || echo "old - 1.0"',
      [`${LIB}/provider/package/mine.rb`]: `
        Puppet::Type.type(:package).provide(:mine, parent: :opkg) do
          def install
            notice("Puppet's own types are loaded: #{$LOADED_FEATURES.grep(%r{/puppet/type\\.rb}).any?}")
          end
        end`,
    });
    await machine.sh('chmod +x bin/opkg');
    await machine.sh('mkdir -p /var/opkg-lists /etc/facter/facts.d; touch /var/opkg-lists/main');
    await machine.sh('echo operatingsystem=OpenWrt >/etc/facter/facts.d/os.txt');
    const log = await machine.apply(
      `package { 'new': provider => opkg; 'old': provider => opkg, ensure => absent; 'own': provider => mine }`,
      2,
    );
    expect(await machine.sh('grep -v list calls')).toBe('--force-overwrite install new\nremove old\n');
    expect(log).toContain("Puppet's own types are loaded: false");
  });
});
