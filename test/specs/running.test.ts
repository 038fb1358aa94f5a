import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { writeFiles } from '../support/scratch.ts';
import { project, SHOP } from './support.ts';

vi.setConfig({ testTimeout: 120_000 });

const shopSpec = (...lines: string[]) => `require 'spec_helper'\ndescribe 'shop' do\n${lines.join('\n')}\nend`;

describeNeeding(['rspec'], 'running specs', () => {
  test('a failure says where the value came from, a missing matcher is named, and a line selects', async () => {
    const { command } = project({
      ...SHOP,
      'spec/classes/shop_spec.rb': shopSpec(
        "it { is_expected.to contain_package('shop') }",
        "it { is_expected.to contain_class('shop').with_owner('thief') }",
        "it { is_expected.to contain_file('/etc/shop').with_owner('thief') }",
        "it { is_expected.to contain_package('shop').that_sparkles }",
      ),
      'spec/acceptance/machine_spec.rb': "require 'beaker'",
    });
    const all = await command('test', []);
    expect(all.stdout).toMatch(/owner comes from Hiera at \S*data\/common.yaml:1/);
    expect(all.stdout).toMatch(/File\[\/etc\/shop\] is declared at \S*init.pp:3\S*\s+owner is set at \S*init.pp:4/);
    expect(all.stdout).toMatch(/undefined method .that_sparkles'/);
    expect(all.stdout).toContain('Touched resources: 2');
    expect(all.status).toBe(1);
    const one = await command('test', ['spec/classes/shop_spec.rb:3', '--format', 'documentation']);
    expect(one.stdout).toContain('is expected to contain Package[shop]');
    expect(one.status, one.stdout).toBe(0);
  });

  test("a helper's outcomes and coverage are reported in order, and the lead runs what a crashed helper left", async () => {
    const wait = (file: string) => `sleep 0.05 until File.exist?('${file}')`;
    const { report } = project({
      ...SHOP,
      'spec/classes/a_spec.rb': shopSpec(`it('waits') { ${wait('crashed')} }`),
      'spec/classes/b_spec.rb': shopSpec(
        "it('crashes once') { File.write('crashed', '') && exit! unless File.exist?('crashed') }",
      ),
      'spec/classes/c_spec.rb': shopSpec(
        "it { is_expected.to contain_service('shop') }",
        "it('fails') { raise IOError, \"after a crash: #{File.exist?('crashed')}\" }",
        "it('is put off') { pending 'later'; raise }",
      ),
    });
    const { examples, stdout, status } = await report('--jobs', '2');
    expect(examples).toMatchObject([
      { description: 'waits', status: 'passed' },
      { description: 'crashes once', status: 'passed' },
      { description: 'is expected to contain Service[shop]', status: 'passed' },
      { status: 'failed', exception: { class: 'IOError', message: 'after a crash: false' } },
      { status: 'pending', pending_message: 'later' },
    ]);
    expect(stdout).toContain('Touched resources: 1');
    expect(status).toBe(1);
  });

  test('too little coverage fails the run, and so does an at_exit block', async () => {
    const { command, root } = project({
      ...SHOP,
      'spec/classes/shop_spec.rb': shopSpec("it { is_expected.to contain_package('shop') }"),
    });
    async function statusWith(line: string) {
      writeFiles(root, { 'spec/spec_helper.rb': `require 'puppetlabs_spec_helper/module_spec_helper'\n${line}` });
      return (await command('test', [])).status;
    }
    const wanting = (percent: number) =>
      `RSpec.configure { |c| c.after(:suite) { RSpec::Puppet::Coverage.report!(${percent}) } }`;
    expect([await statusWith(wanting(25)), await statusWith(wanting(26))]).toEqual([0, 1]);
    expect(await statusWith('at_exit { exit 2 }')).toBe(1);
  });

  test('a module that requires Puppet 8 gets its strictness, unless a version is given', async () => {
    const { command } = project({
      'metadata.json': JSON.stringify({
        name: 'example-shop',
        requirements: [{ name: 'openvox', version_requirement: '>= 8.19.0 < 9.0.0' }],
      }),
      'manifests/init.pp': 'class shop { notify { "on $clientversion": message => "1" + 1 } }',
      'spec/spec_helper.rb': "require 'rspec-puppet'",
      'spec/classes/shop_spec.rb': shopSpec("it { is_expected.to contain_notify('on 7.23.0') }"),
    });
    expect((await command('test', [])).stdout).toMatch(/Evaluation Error[^]*1 failure/);
    expect((await command('test', ['--puppet_version', '7.23.0'])).status).toBe(0);
  });

  test("a control repository's specs see its main manifest, its data and the node's certificate", async () => {
    const { report } = project({
      'environment.conf': 'modulepath = site',
      'hiera.yaml': 'version: 5\nhierarchy: [{name: all, paths: ["%{trusted.certname}.yaml", common.yaml]}]',
      'data/common.yaml': 'profile::web::port: 80',
      'data/web2.example.com.yaml': 'profile::web::port: 8080',
      'manifests/site.pp': 'node /^web/ { include "role::${trusted[extensions][pp_role]}" }\nnode default {}',
      'site/role/manifests/web.pp': 'class role::web { contain profile::web }',
      'site/profile/manifests/web.pp': 'class profile::web (Integer $port) { notify { "port $port": } }',
      'spec/spec_helper.rb': `require 'rspec-puppet'
        RSpec.configure { |c| c.module_path = 'site'; c.manifest = 'manifests'; c.hiera_config = 'hiera.yaml' }`,
      'spec/hosts/web_spec.rb': `require 'spec_helper'
        describe 'web2.example.com' do
          let(:trusted_facts) { { pp_role: 'web' } }
          it { is_expected.to compile.and contain_notify('port 8080').and contain_class('role::web') }
        end`,
      'spec/classes/role_spec.rb': `require 'spec_helper'
        describe('role::web') { [80, 8080].each { |port| it { is_expected.to contain_notify("port #{port}") } } }`,
    });
    expect((await report()).examples.map(({ status }) => status)).toEqual(['passed', 'failed', 'passed']);
  });

  test('one message says what to install', async () => {
    const spec = shopSpec('on_supported_os');
    const { command, root } = project({
      ...SHOP,
      'spec/classes/a_spec.rb': spec,
      'spec/classes/b_spec.rb': spec,
      'no-rspec/rspec/core.rb': 'raise LoadError',
    });
    const noFacts = await command('test', [], { FACTERDB_SEARCH_PATHS: '' });
    expect(noFacts.stderr.match(/gem install facterdb/g)).toHaveLength(1);
    const noRspec = await command('test', [], { RUBYLIB: path.join(root, 'no-rspec') });
    expect(noRspec.stderr.match(/gem install rspec/g)).toHaveLength(1);
    expect([noFacts.status, noRspec.status]).toEqual([1, 1]);
  });

  test('--watch runs again the specs that an edit can affect', async () => {
    const { root, env, flags } = project({
      ...SHOP,
      'spec/classes/shop_spec.rb': shopSpec("it { is_expected.to contain_class('shop').with_owner('keeper') }"),
      'spec/defines/shelf_spec.rb':
        "require 'spec_helper'\ndescribe('shop::shelf') { let(:title) { 'top' }; it { is_expected.to contain_shelf('top') } }",
      'spec/unit/plain_spec.rb': "describe('plain') { it('runs') { expect(1).to eq(1) } }",
    });
    const child = spawn(CLI[0], [CLI[1], 'test', '--watch', '--format', 'documentation', ...flags], { cwd: root, env });
    onTestFinished(() => void child.kill());
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
    const round = () =>
      vi.waitFor(() => expect(output).toMatch(/ examples?, [^]*Waiting for an edit/), { timeout: 50_000 });
    await round();
    expect(output).toMatch(/plain[^]*0 failures/);
    output = '';
    writeFiles(root, { 'data/common.yaml': 'shop::owner: thief' });
    await round();
    expect(output).toContain('1 failure');
    expect(output).not.toMatch(/plain|shop::shelf/);
    output = '';
    writeFiles(root, { 'manifests/shelf.pp': 'define shop::shelf {}' });
    await round();
    expect(output).toMatch(/shop::shelf[^]*1 failure/);
    expect(output).not.toMatch(/plain|keeper/);
    expect(fs.existsSync(path.join(root, 'spec/fixtures/modules/shop/metadata.json'))).toBe(true);
  });
});
