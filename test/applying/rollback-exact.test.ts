import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { RunState } from '../../packages/agent/src/transaction/run-state.ts';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';

const RELEASED = path.join(import.meta.dirname, 'journal-1');

/** Everything about the files below the current folder, with the first name of each file that has several. */
const SHOW = `find . -type f -printf '%p %m %U:%G %n %Ts ' -exec sh -c 'find . -samefile $0 | sort | head -1' {} \\; \\
  -o -printf '%p %y %m %U:%G %l\\n' | sort
  find . | sort | xargs getfattr -h -d -m - -e hex; find . -type f | sort | xargs sha1sum`;

async function rollsBack(setUp: string, manifest: string, meanwhile = 'true') {
  const machine = isolatedMachine();
  const show = () => machine.sh(`cd out; ${SHOW}`);
  await machine.sh(`mkdir out; cd out; ${setUp}`);
  const before = await show();
  await machine.apply(manifest.replaceAll('@/', '@ROOT@/out/'), 2);
  expect(await show()).not.toBe(before);
  await machine.sh(`cd out; ${meanwhile}`);
  const { status, output } = await machine.bunraku('rollback');
  expect(status, output).toBe(0);
  expect(await show()).toBe(before);
}

describeNeeding(['isolation', 'xattrs'], 'rollback is exact', () => {
  test('ACLs, attributes, capabilities and labels, however the file was changed', () =>
    rollsBack(
      `mkdir tree; for name in replaced removed edited mode owner tree/leaf; do
         echo old >$name; setfacl -m u:1234:rw,g::- $name; setfattr -n user.note -v "$name" $name
         setfattr -n security.selinux -v system_u:object_r:etc_t:s0 $name; setcap cap_net_raw+p $name
       done
       echo old >plain; setfacl -d -m u:1234:rwx tree .`,
      `file { ['@/replaced', '@/plain']: content => 'new' }
       file { ['@/removed', '@/tree']: ensure => absent, force => true }
       file_line { 'line': path => '@/edited', line => 'new' }
       file { '@/mode': mode => '0600' }
       file { '@/owner': owner => 'daemon' }`,
      'getfacl -c replaced | grep -x group::--- && getfacl -c edited | grep -x user:1234:rw- && test -z "$(getcap replaced)"',
    ));

  test('hard links, to names that the run left and among those that it took', () =>
    rollsBack(
      `mkdir -p far/away tree; for name in replaced removed edited both tree/a; do echo $name >$name; done
       ln replaced far/away/r; ln removed far/m; ln edited far/e; ln both both-too; ln tree/a tree/b`,
      `file { ['@/replaced', '@/both', '@/both-too']: content => 'new' }
       file { ['@/removed', '@/tree']: ensure => absent, force => true }
       file_line { 'line': path => '@/edited', line => 'new' }`,
      'grep -x new far/e && grep -x replaced far/away/r',
    ));

  test('a bind mount, edited from either side', () =>
    rollsBack(
      `echo '10.0.0.9 old' | tee source other-source; touch target other-target
       mount --bind source target; mount --bind other-source other-target`,
      `host { 'a': ip => '10.0.0.1', target => '@/target' }
       file_line { 'b': path => '@/other-source', line => 'new' }`,
      'grep 10.0.0.1 source && grep new other-target',
    ));

  test('a link whose other name has changed comes back as a copy, and says so', async () => {
    const machine = isolatedMachine({ a: 'old' });
    await machine.sh('ln a b');
    await machine.apply(`file { '@ROOT@/a': content => 'new' }`, 2);
    await machine.sh('echo later >b');
    expect(await machine.bunraku('rollback')).toMatchObject({
      status: 2,
      output: expect.stringContaining('as a copy'),
    });
    expect(await machine.sh('cat a b')).toBe('oldlater\n');
  });

  test('an ACL given since the run is an edit', async () => {
    const machine = isolatedMachine({ a: 'old' });
    await machine.apply(`file { '@ROOT@/a': content => 'new', mode => '0644' }`, 2);
    await machine.sh('setfacl -m u:1234:r a');
    expect(await machine.bunraku('rollback')).toMatchObject({ status: 1 });
  });

  test('a journal of release 57fa104 rolls back', async () => {
    const machine = isolatedMachine();
    const show = () => machine.sh(`cd /srv/example; ${SHOW.replace('%Ts', '')}; getent group example || true`);
    await machine.sh(`sh -e ${RELEASED}/before.sh`);
    const before = await show();
    await machine.apply(fs.readFileSync(`${RELEASED}/site.pp`, 'utf8'), 2, '--journal_keep=0');
    await machine.sh(`cat ${RELEASED}/hosts >/srv/example/hosts; cp -r ${RELEASED}/state var/`);
    const { status, output } = await machine.bunraku('rollback');
    expect(status, output).toBe(0);
    expect(await show()).toBe(before);
    expect(await machine.sh('cat /srv/loaded')).toBe('old\n');
  });
});

describeNeeding(['isolation'], 'a journal of release 57fa104', () => {
  async function withLenientJournal() {
    const machine = isolatedMachine();
    await machine.sh(`mkdir -p /srv/example var/state; cp -r ${RELEASED}/lenient/journal var/state/
      printf new >/srv/example/file; chmod 644 /srv/example/file`);
    return machine;
  }

  test('refreshes subscribers whose values are now refused', async () => {
    const machine = await withLenientJournal();
    const { status, output } = await machine.bunraku('rollback');
    expect(status, output).toBe(0);
    expect(await machine.sh('cd /srv/example; cat file by-service by-exec; stat -c %a by-exec')).toBe('oldoldold600\n');
  });

  test('is not removed for its size', async () => {
    const machine = await withLenientJournal();
    for (const word of ['a', 'b'])
      await machine.apply(`file { '/srv/${word}': content => '' }`, 2, '--journal_max_size=100k');
    expect(await machine.sh('ls var/state/journal')).toBe('1\n3\n');
  });
});

test('a state.json of release 57fa104 opens', () => {
  vi.setSystemTime('2027-01-01');
  onTestFinished(() => void vi.useRealTimers());
  const state = new RunState(`${RELEASED}/state`, ({ message }) => expect.unreachable(message));
  expect(state.checked.has('Host[two]')).toBe(true);
  expect(state.audited.get('File[/srv/example/access]')).toEqual({
    content: expect.stringMatching(/^\{sha256\}a6328/),
  });
});

// The kernel here has no SELinux, so the mark that it is on is made by hand. The labels and matchpathcon are real.
describeNeeding(['isolation', 'xattrs', 'selinux'], 'SELinux labels', () => {
  const label = (type: string) => `system_u:object_r:${type}:s0`;

  async function labelled() {
    const machine = isolatedMachine({ 'out/drifted': '', 'out/given': '', 'out/ignored': '' });
    await machine.sh(`mount -t tmpfs x /sys/fs; mkdir /sys/fs/selinux; touch /sys/fs/selinux/enforce
      mkdir -p /etc/selinux/test/contexts/files; echo SELINUXTYPE=test >/etc/selinux/config
      echo s0:c1=Accounts >/etc/selinux/test/setrans.conf
      printf '%s\\n' '@ROOT@/out/.* ${label('etc_t')}' '@ROOT@/out/.* -d ${label('var_t')}' >/etc/selinux/test/contexts/files/file_contexts
      setfattr -n security.selinux -v ${label('tmp_t')} out/*`);
    const labels = () =>
      machine.sh(`cd out; for f in *; do echo $f $(getfattr --only-values -n security.selinux $f | tr -d '\\0'); done`);
    return { machine, labels };
  }

  test("are compared with the policy's on every run, and rolled back", async () => {
    const { machine, labels } = await labelled();
    const before = await labels();
    const manifest = `file { ['@ROOT@/out/drifted', '@ROOT@/out/new']: ensure => file }
      file { '@ROOT@/out/folder': ensure => directory }
      file { '@ROOT@/out/given': seltype => 'bin_t', selrange => 'Accounts' }
      file { '@ROOT@/out/ignored': selinux_ignore_defaults => true }`;
    expect(await machine.apply(manifest, 2)).toContain("seltype changed 'tmp_t' to 'etc_t'");
    expect((await labels()).trim().split('\n')).toEqual([
      `drifted ${label('etc_t')}`,
      `folder ${label('var_t')}`,
      `given ${label('bin_t')}:c1`,
      `ignored ${label('tmp_t')}`,
      `new ${label('etc_t')}`,
    ]);
    await machine.apply(manifest, 0);
    expect(await machine.bunraku('rollback')).toMatchObject({ status: 0 });
    expect(await labels()).toBe(before);
  });

  test('follow a change that the run makes to the policy', async () => {
    const { machine, labels } = await labelled();
    await machine.apply(
      `file { '@ROOT@/out/drifted': }
       -> file { '/etc/selinux/test/contexts/files/file_contexts.local': content => "@ROOT@/out/given ${label('bin_t')}\\n" }
       -> file { '@ROOT@/out/given': }`,
      2,
    );
    expect(await labels()).toContain(`given ${label('bin_t')}`);
  });
});
