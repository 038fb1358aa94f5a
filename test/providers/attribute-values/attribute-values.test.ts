// Each expectation here is also put to Puppet itself, where it is installed.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { declare } from '../../../packages/agent/src/transaction/declare.ts';
import { Inventory } from '../../../packages/agent/src/transaction/inventory.ts';
import { Hash, parseJson, Source } from '../../../packages/values/src/index.ts';
import { linkModules } from '../../ruby-types/support.ts';
import { isolatedMachine } from '../../support/machine.ts';
import { describeNeeding } from '../../support/needs.ts';
import { VERDICTS } from './verdicts.ts';

const MODULES = ['cron_core', 'host_core', 'mailalias', 'sshkeys_core', 'concat', 'stdlib', 'inifile'];

const misjudged = (verdicts: boolean[]) =>
  VERDICTS.filter(({ isAccepted }, index) => verdicts[index] !== isAccepted).map(({ label }) => label);

test('an attribute takes and refuses what it does in Puppet', async () => {
  const host = { facts: Hash.EMPTY, vardir: '/nowhere', libraries: [], files: {}, setting: () => undefined };
  const inventory = new Inventory({ resources: [], edges: [] } as never, { host: host as never, log: () => {} });
  const verdicts = [];
  for (const { resource } of VERDICTS) {
    const parameters = new Map(parseJson(new Source('row', JSON.stringify(resource.parameters))) as never);
    const refusal = await inventory.standalone(declare({ ...resource, parameters } as never)).catch((error) => error);
    if (refusal instanceof Error) expect(refusal.message).toMatch(/Parameter \w+|is a required attribute/);
    verdicts.push(!(refusal instanceof Error));
  }
  expect(misjudged(verdicts)).toEqual([]);
});

const FILES = {
  // One type passes its relationships on to what it generates, and the other does not.
  ...Object.fromEntries(
    Object.entries({ quiet: '', telling: '.tap { |file| file.copy_metaparams(@parameters) }' }).map(([name, copy]) => [
      `modules/makers/lib/puppet/type/${name}.rb`,
      `Puppet::Type.newtype(:${name}) do
        newparam(:name)
        def generate
          [Puppet::Type.type(:file).new(path: self[:name], ensure: :file)${copy}]
        end
      end`,
    ]),
  ),
  'out/first': 'one',
  'out/lines': 'false\nlast\n',
  'out/hosts': '10.0.0.2\tdb\n',
  'out/aliases': 'team: ann\n',
  'out/keys': 'no-pty ssh-rsa AAAA kept\nno-pty ssh-rsa BBBB bared\n',
};
const SET_UP = `useradd -M -u 7001 -s /bin/sh -c Ann -p hash ann; groupadd -g 7102 crew
  mkdir out/old; touch -d '9 days ago' out/old/nine; touch -d '7 days ago' out/old/seven`;
const MANIFEST = `
  file {
    '@ROOT@/out/first': content => ['one', 'two'];
    '@ROOT@/out/plain': ensure => file, target => false, group => '010', content => [];
    '@ROOT@/out/lines': owner => false;
    '@ROOT@/out/checked': content => 'new', validate_cmd => false, schedule => false;
    '@ROOT@/out/link': ensure => '/one', target => '/two';
  }
  exec { '/usr/bin/touch @ROOT@/out/ran': user => false, group => false }
  user {
    'ann': shell => ['/bin/bash', '/bin/sh'], comment => false, password => false, home => false, uid => [7000, 7001];
    'unmanaged': shell => false;
    'octal': uid => '020000', gid => 'crew';
  }
  group { 'crew': gid => [7101, 7102] }
  package { 'no-such-package': ensure => false; 'nor-this-one': ensure => [] }
  host { 'db': ip => ['10.0.0.1', '10.0.0.2'], target => '@ROOT@/out/hosts' }
  mailalias { 'team': recipient => [], target => '@ROOT@/out/aliases' }
  ssh_authorized_key {
    default: type => rsa, user => root, target => '@ROOT@/out/keys';
    'kept': key => 'AAAA', options => [];
    'bared': key => 'BBBB';
  }
  file_line { 'new': path => '@ROOT@/out/lines', line => 'new', after => false }
  tidy { '@ROOT@/out/old': recurse => 1, age => '010d', type => mtime }
  notify { 'on time': schedule => daily }
  quiet { '@ROOT@/out/quiet': } ~> exec { '/usr/bin/touch @ROOT@/out/heard-quiet': refreshonly => true }
  telling { '@ROOT@/out/telling': } ~> exec { '/usr/bin/touch @ROOT@/out/heard-telling': refreshonly => true }`;
const SHOW = `grep -E '^(ann|unmanaged|octal):' /etc/passwd | cut -d: -f1,3,5-7 | sed s/:.home.octal.*//
  grep ^ann: /etc/shadow | cut -d: -f2; grep ^crew: /etc/group
  grep -h ' scheduled:' $(find . -name last_run_summary.yaml -not -path './layers/*')
  cd out; echo * old/*; stat -c '%F %g' plain; readlink link; cat first; echo; grep -hv '^#' lines hosts aliases keys`;
const OUTCOME = `ann:7001:Ann:/home/ann:/bin/sh
octal:8192:
hash
crew:x:7102:
  scheduled: 0
aliases checked first heard-telling hosts keys lines link old plain quiet ran telling old/seven
regular empty file 8
/two
two
false
last
new
10.0.0.2\tdb
team: ann
no-pty ssh-rsa AAAA kept
ssh-rsa BBBB bared
`;

const outcomeOn = async (machine: ReturnType<typeof isolatedMachine>) =>
  (await machine.sh(SHOW)).replace(/^ +(?=scheduled)/m, '  ');

describeNeeding(['isolation', 'ruby'], 'odd values on a machine', () => {
  test('false and an empty list manage nothing, any of a list will do, and a leading zero means octal', async () => {
    const machine = isolatedMachine(FILES);
    await machine.sh(SET_UP);
    await machine.apply(MANIFEST, 2);
    expect(await outcomeOn(machine)).toBe(OUTCOME);
  });

  test('a job with an empty list of times is refused, not run every minute', async () => {
    const log = await isolatedMachine().apply(`cron { 'job': command => '/bin/true', minute => [] }`, 1);
    expect(log).toContain("Parameter minute must be at least one value, or '*'");
  });
});

describeNeeding(['isolation', 'puppet', 'modules'], 'Puppet itself', () => {
  test('gives the same verdicts', async () => {
    const machine = isolatedMachine({
      'resources.json': JSON.stringify(VERDICTS.map(({ resource }) => resource)),
      'ask.rb': fs.readFileSync(new URL('ask-puppet.rb', import.meta.url), 'utf8'),
    });
    const output = await machine.sh(`${linkModules(MODULES)} ruby -W0 ask.rb resources.json`);
    expect(misjudged(JSON.parse(output.trim().split('\n').at(-1)!))).toEqual([]);
  });

  test('makes the same changes', async () => {
    const machine = isolatedMachine({ ...FILES, 'site.pp': MANIFEST });
    const folders = '--modulepath @ROOT@/modules --confdir puppet --vardir puppet --publicdir puppet';
    await machine.sh(`${SET_UP}; ${linkModules(MODULES)}
      puppet apply site.pp ${folders} --detailed-exitcodes || test $? = 2`);
    expect(await outcomeOn(machine)).toBe(OUTCOME);
  });
});
