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
