import { expect, test } from 'vitest';
import { Settings } from '../apps/cli/src/settings/settings.ts';
import { findSetting } from '../apps/cli/src/settings/tables/index.ts';
import { findPuppetSetting } from '../apps/cli/src/settings/tables/puppet-only.ts';
import { bunraku, OWN_PROCESSES, run, stateFlags } from './support/cli.ts';
import { isolatedMachine } from './support/machine.ts';
import { describeNeeding, PUPPET_8 } from './support/needs.ts';
import { scratch } from './support/scratch.ts';

async function compile(manifest: string, flags: string[] = [], files = {}) {
  const cwd = scratch({ 'facts.yaml': '{}', 'manifests/site.pp': manifest, ...files });
  const args = ['compile', 'web1', '--facts', 'facts.yaml', ...stateFlags(cwd), ...flags];
  const { stdout, stderr } = await bunraku(args, { cwd });
  return stdout === '' ? stderr : JSON.parse(stdout).resources.at(-1).title;
}

const EIGHT = ['--puppet_version', '8.10.0'];

test("a node is told no older server version than its own, unless the site's is set", async () => {
  const told = (facts: string, flags?: string[]) =>
    compile('notify { "$serverimplementation $serverversion": }', flags, { 'facts.yaml': facts });
  expect(await told('clientversion: 7.9.0')).toBe('puppet 7.34.0');
  expect(await told('{ clientversion: 7.34.0, aio_agent_version: 8.24.2.1 }')).toBe('puppet 8.24.2');
  expect(await told('clientversion: 8.24.2', [...EIGHT, '--puppet_implementation=openvox'])).toBe('openvox 8.10.0');
});

test('as Puppet 8, an unknown variable is an error, but not in the path of a hierarchy', async () => {
  const files = {
    'hiera.yaml': 'version: 5\nhierarchy: [{ name: a, paths: ["%{::role}.yaml", common.yaml] }]',
    'data/common.yaml': 'key: found',
  };
  expect(await compile('notify { "a${nope}": }', EIGHT)).toContain("Unknown variable: 'nope'");
  expect(await compile('notify { lookup(key): }', [...EIGHT, '--include_legacy_facts'], files)).toBe('found');
  expect(await compile('notify { lookup(key): }', ['--strict=error'], files)).toContain("Undefined variable '::role'");
});

test('max and min order versions and times', async () => {
  const versions = "max(SemVer('1.9.0'), SemVer('1.10.0'))";
  const spans = "min([Timespan('10-00:00:00'), Timespan('9-00:00:00')]) == Timespan('9-00:00:00')";
  expect(await compile(`notify { "\${${versions}} \${${spans}}": }`)).toBe('1.10.0 true');
});

test('with storeconfigs turned off, nothing is collected', async () => {
  const manifest = "notify { 'plain': } @@notify { 'exported': } Notify <<| |>>";
  expect([await compile(manifest), await compile(manifest, ['--no-storeconfigs'])]).toEqual(['exported', 'plain']);
});

describeNeeding(['isolation'], "a machine with OpenVox's package", () => {
  test('has the facts by which modules choose its packages and paths', async () => {
    const machine = isolatedMachine();
    await machine.sh(`mkdir -p /opt/puppetlabs/puppet; cd /opt/puppetlabs/puppet
      mkdir -p lib/ruby/vendor_ruby/puppet lib/ruby/3.2.0/x86_64-linux
      echo 8.24.2 >VERSION
      echo "IMPLEMENTATION = 'openvox'" >lib/ruby/vendor_ruby/puppet/version.rb
      echo 'CONFIG["sitelibdir"] = "$(prefix)/lib/ruby/site_ruby/3.2.0"' >lib/ruby/3.2.0/x86_64-linux/rbconfig.rb`);
    const { output } = await machine.bunraku('facts', '--render-as', 'json');
    expect(JSON.parse(output)).toMatchObject({
      implementation: 'openvox',
      aio_agent_version: '8.24.2',
      ruby: { sitedir: '/opt/puppetlabs/puppet/lib/ruby/site_ruby/3.2.0' },
    });
  });
});

describeNeeding(['puppet', 'newerModules'], "Puppet's own settings", () => {
  test('are all classed, and the defaults that 8 changed follow puppet_version', async () => {
    const script = `puts Puppet.settings.to_a.to_h { |name, setting|
      usual = setting.instance_variable_get(:@default)
      [name, usual.is_a?(Proc) ? '' : usual.to_s] }.to_json`;
    const [seven, eight] = await Promise.all(
      [process.env, PUPPET_8].map(async (env) => {
        const { stdout } = await run([...OWN_PROCESSES, 'ruby', '-W0', '-rpuppet', '-e', script], { env });
        return JSON.parse(stdout) as Record<string, string>;
      }),
    );
    expect(
      Object.keys({ ...seven, ...eight }).filter((name) => !findSetting(name) && !findPuppetSetting(name)),
    ).toEqual([]);

    // Reports are always stored, and the other names the program.
    const changed = Object.keys(seven).filter(
      (name) => seven[name] !== eight[name] && !/^(reports|http_user_agent)$/.test(name),
    );
    const settings = new Settings().with({ puppet_version: '8.10.0' });
    expect(changed).toContain('strict');
    expect(changed.map((name) => `${name} ${settings.textOfAny(name)}`)).toEqual(
      changed.map((name) => `${name} ${eight[name]}`),
    );
  });
});
