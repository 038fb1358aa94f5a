import { expect, test } from 'vitest';
import { CLI, stateFlags } from './support/cli.ts';
import { isolatedMachine } from './support/machine.ts';
import { describeNeeding } from './support/needs.ts';

describeNeeding(['ruby', 'isolation'], 'with no Ruby on the PATH', () => {
  test("the one from Puppet's packages renders templates", async () => {
    const machine = isolatedMachine({
      'facts.json': '{}',
      'production/manifests/site.pp': "notify { inline_template('<%= 6 * 7 %>'): }",
    });
    await machine.sh('mkdir -p /opt/puppetlabs/puppet/bin; ln -sf "$(command -v ruby)" /opt/puppetlabs/puppet/bin');
    const compile = [...CLI, 'compile', 'web1', '--facts=facts.json', '--environmentpath=.', ...stateFlags('@ROOT@')];
    expect(await machine.sh(`PATH=/nowhere ${compile.join(' ')}`)).toContain('"title":"42"');
  });
});

describeNeeding(['ruby', 'isolation'], "a module's Ruby function", () => {
  test('can be deferred to the agent, and keep its result secret', async () => {
    const machine = isolatedMachine({
      token: 'hunter2',
      'modules/kit/lib/puppet/functions/kit/secret.rb': `
        Puppet::Functions.create_function(:'kit::secret', Puppet::Functions::InternalFunction) do
          dispatch(:secret) { cache_param; param 'String', :path }
          def secret(cache, path)
            cache.retrieve(self)[path] ||= Puppet::Pops::Types::PSensitiveType::Sensitive.new(Puppet::FileSystem.read(path))
          end
        end`,
    });
    const manifest = "file { '@ROOT@/out': content => Deferred('kit::secret', ['@ROOT@/token']) }";
    await machine.sh('echo old > out');
    expect(await machine.apply(manifest, 2, '--show_diff')).not.toContain('hunter2');
    expect(await machine.sh('cat out')).toBe('hunter2');
  });
});
