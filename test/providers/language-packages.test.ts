import { expect, test } from 'vitest';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';
import { timeline } from './timeline.ts';

const GEM_TOOLS = {
  // make-gems NAME:VERSION...
  'bin/make-gems': String.raw`#!/usr/bin/env ruby
require 'rubygems/package'
require 'fileutils'
require 'zlib'
FileUtils.mkdir_p(%w[repo/gems repo/quick/Marshal.4.8])
specs = ARGV.map do |word|
  spec = Gem::Specification.new(*word.split(':')) { |s| s.summary = 'test'; s.authors = ['test'] }
  Gem::Package.build(spec, true, false, "repo/gems/#{spec.file_name}")
  File.binwrite("repo/quick/Marshal.4.8/#{spec.full_name}.gemspec.rz", Zlib.deflate(Marshal.dump(spec)))
  [spec.name, spec.version, 'ruby']
end
{ specs: specs, latest_specs: specs.group_by(&:first).values.map(&:max), prerelease_specs: [] }.each do |name, rows|
  File.binwrite("repo/#{name}.4.8.gz", Zlib.gzip(Marshal.dump(rows)))
end
File.write("#{Dir.home}/.gemrc", ":sources: ['file://@ROOT@/repo/']\n")
`,
};
const SHOW_GEMS = 'gem list --local ^zz | grep ^zz || true';

describeNeeding(['isolation', 'ruby'], 'gems', () => {
  timeline('gem', {
    files: GEM_TOOLS,
    setUp: `make-gems zzfresh:1.0 zznewest:1.0 zznewest:2.0 zzranged:1.0 zzranged:2.1 zzranged:2.10 zzranged:3.0 zzunwanted:1.0 zzunwanted:2.0
      cd repo/gems; gem install --local -N zznewest-1.0.gem zzranged-1.0.gem zzunwanted-1.0.gem zzunwanted-2.0.gem`,
    manifest: `Package { provider => gem }
      package { 'zzfresh': ; 'zznewest': ensure => latest; 'zzranged': ensure => '~> 2.1'; 'zzunwanted': ensure => absent }`,
    show: SHOW_GEMS,
    converged: 'zzfresh (1.0)\nzznewest (2.0, 1.0)\nzzranged (2.10, 1.0)\n',
    drift: 'gem uninstall zzfresh',
  });

  test("a file as the source, another command, and Puppet's own gem", async () => {
    const other = '#!/bin/sh\nGEM_HOME=@ROOT@/other GEM_PATH=@ROOT@/other exec gem "$@"\n';
    const machine = isolatedMachine({ ...GEM_TOOLS, 'bin/other-gem': other });
    await machine.sh(
      'make-gems zzone:1.0 zztwo:1.0; mkdir -p /opt/puppetlabs/puppet/bin; cp bin/other-gem /opt/puppetlabs/puppet/bin/gem',
    );
    const manifest = `package {
      'zzone': provider => gem, ensure => latest, command => '@ROOT@/bin/other-gem', source => '@ROOT@/repo/gems/zzone-1.0.gem';
      'zztwo': provider => puppet_gem, ensure => '1.0' }`;
    await machine.apply(manifest, 2);
    await machine.apply(manifest, 0);
    expect(await machine.sh(`ls other/gems; ${SHOW_GEMS}`)).toBe('zzone-1.0\nzztwo-1.0\n');
  });
});

const PIP_TOOLS = {
  // make-wheels NAME:VERSION...
  'bin/make-wheels': String.raw`#!/usr/bin/python3
import os, sys, zipfile
os.makedirs('wheels', exist_ok=True)
for name, version in (word.split(':') for word in sys.argv[1:]):
    with zipfile.ZipFile(f'wheels/{name}-{version}-py3-none-any.whl', 'w') as wheel:
        info = f'{name}-{version}.dist-info'
        wheel.writestr(f'{info}/METADATA', f'Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n')
        wheel.writestr(f'{info}/WHEEL', 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n')
        wheel.writestr(f'{info}/RECORD', '')
`,
  'bin/pip3': `#!/bin/sh\nPIP_CONFIG_FILE=/dev/null PIP_NO_INDEX=1 PIP_FIND_LINKS=@ROOT@/wheels exec /usr/bin/pip3 "$@"\n`,
};

describeNeeding(['isolation', 'pip'], 'Python packages', () => {
  timeline('pip3', {
    files: PIP_TOOLS,
    setUp: `make-wheels zz_newest:1.0 zz_newest:2.0 zz_newest:3.0rc1 zzranged:1.9 zzranged:1.10 zzranged:2.0 zzunwanted:1.0
      pip3 install -q --break-system-packages zz_newest==1.0 zzunwanted`,
    manifest: `Package { provider => pip3, install_options => ['--break-system-packages'] }
      package { 'ZZ-Newest': ensure => latest; 'zzranged': ensure => '>=1 <2'; 'zzunwanted': ensure => absent }`,
    show: 'ls /usr/local/lib/python3*/dist-packages | grep ^zz',
    converged: 'zz_newest-2.0.dist-info\nzzranged-1.10.dist-info\n',
    drift: 'rm -r /usr/local/lib/python3*/dist-packages/zzranged*',
  });

  test('a pip that fails is not one with no packages', async () => {
    const machine = isolatedMachine({ 'bin/pip': '#!/bin/sh\necho broken >&2; exit 1\n' });
    expect(await machine.apply(`package { 'a': provider => pip, ensure => absent }`, 4)).toContain('broken');
  });
});
