import { expect, test } from 'vitest';
import { bunraku, stateFlags } from './support/cli.ts';
import { isolatedMachine } from './support/machine.ts';
import { describeNeeding } from './support/needs.ts';
import { scratch, type Files } from './support/scratch.ts';

const REFUSAL = { status: 1, stderr: expect.stringMatching(/'ec2_metadata'[^]*cloud_metadata/) };

function compile(code: string, files: Files = {}) {
  const facts = '{"kernel": "Linux", "withheld_facts": ["ec2_metadata"]}';
  const cwd = scratch({ 'manifests/site.pp': code, 'facts.json': facts, ...files });
  return bunraku(['compile', 'n', '--facts', 'facts.json', ...stateFlags(cwd)], { cwd });
}

test.each([
  "$facts['ec2_metadata']",
  '$ec2_metadata',
  '"${::ec2_metadata}"',
  "$facts.dig('ec2_metadata', 'instance-id')",
  "getvar('facts.ec2_metadata.instance-id')",
  "'ec2_metadata' in $facts",
  "($facts + { a => 1 })['ec2_metadata']",
  "inline_epp('<%= $facts[ec2_metadata] %>')",
])('%s fails by name', async (expression) => {
  expect(await compile(`class a { notice(${expression}) } include a`)).toMatchObject(REFUSAL);
});

test.each(['facts.ec2_metadata.region', '::ec2_metadata.region'])(
  'so does a level of Hiera that names %s',
  async (name) => {
    const hiera = `{version: 5, hierarchy: [{name: Region, path: "%{${name}}.yaml"}]}`;
    expect(await compile("notice(lookup('a', undef, undef, 1))", { 'hiera.yaml': hiera })).toMatchObject(REFUSAL);
  },
);

test('other facts, absent ones and variables of that name are as ever', async () => {
  const code =
    'class a($ec2_metadata = 1) { notice($ec2_metadata, $facts[kernel], $facts[gce], $facts.keys) } include a';
  expect(await compile(code)).toMatchObject({ status: 0 });
});

describeNeeding(['ruby'], 'in Ruby', () => {
  test.each([
    '@ec2_metadata',
    '@facts["ec2_metadata"]',
    '@facts.dig("ec2_metadata", "a")',
    '@facts.fetch("ec2_" + "metadata", 1)',
    'scope["ec2_" + "metadata"]',
    'scope["facts"].key?("ec2_metadata")',
  ])('the template %s fails by name', async (expression) => {
    expect(await compile(`notice(inline_template('<%= ${expression} %>'))`)).toMatchObject(REFUSAL);
  });

  test('so does a function, which can still hand all facts back', async () => {
    const files = {
      'modules/m/lib/puppet/functions/read.rb': `Puppet::Functions.create_function(:read) {
        def read(name) name ? closure_scope['facts'][name] : [closure_scope['facts'], closure_scope['facts'].to_yaml] end }`,
    };
    expect(await compile("notice(read('ec2_metadata'))", files)).toMatchObject(REFUSAL);
    expect(await compile('notice(read(undef))', files)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('---\nkernel: Linux'),
    });
  });
});

describeNeeding(['ruby', 'isolation'], 'on a machine whose firmware names a cloud', () => {
  test("a manifest and a module's fact fail by name, and a rollback still works", async () => {
    const machine = isolatedMachine();
    await machine.sh(`mount -t tmpfs none /sys/class; mkdir -p /sys/class/dmi/id; echo 'Amazon EC2' >/sys/class/dmi/id/sys_vendor
      : >facter.conf`);
    const apply = (manifest: string, status: number) => machine.apply(manifest, status, '--facter_conf=facter.conf');
    await apply("file { '@ROOT@/made': content => $facts[cloud][provider] }", 2);
    expect(await machine.sh('cat made')).toBe('aws');
    expect(await apply('notice($ec2_metadata)', 1)).toMatch(/'ec2_metadata'[^]*cloud_metadata/);
    await machine.sh(
      `mkdir var/facts; echo "Facter.add(:region) { setcode { Facter.value('ec2_metadata.region') rescue nil } }" >var/facts/a.rb`,
    );
    expect(await apply('', 1)).toMatch(/'ec2_metadata'[^]*cloud_metadata/);
    expect(await machine.bunraku('rollback', '--facter_conf=facter.conf')).toMatchObject({ status: 0 });
    await machine.sh('test ! -e made');
  });
});
