import { expect, test } from 'vitest';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';
import { timeline } from './timeline.ts';

describeNeeding(['isolation'], 'types that manage part of a file', () => {
  timeline('file_line', {
    files: { rc: 'speed 1\nold\n' },
    manifest: `
      File_line { path => '@ROOT@/rc' }
      file_line { 'set': line => 'speed 2', match => '^speed' }
      file_line { 'add': line => 'quiet' }
      file_line { 'drop': line => 'old', ensure => absent }`,
    show: 'cat rc',
    converged: 'speed 2\nquiet\n',
    drift: 'sed -i s/2/9/ rc',
  });

  timeline('ini_setting', {
    files: { 'app.ini': '[db]\nport=1\nold = x\n' },
    manifest: `
      Ini_setting { path => '@ROOT@/app.ini', section => 'db' }
      ini_setting { 'set': setting => 'port', value => 2 }
      ini_setting { 'drop': setting => 'old', ensure => absent }
      ini_setting { 'add': section => 'ui', setting => 'theme', value => 'dark' }`,
    show: 'cat app.ini',
    converged: '[db]\nport=2\n\n[ui]\ntheme = dark\n',
    drift: 'sed -i s/dark/light/ app.ini',
  });

  timeline('concat_file and concat_fragment', {
    files: { whole: 'before\n', part: 'from a file\n' },
    manifest: `
      concat_file { '@ROOT@/whole': mode => '0600' }
      concat_fragment { 'late': target => '@ROOT@/whole', source => '@ROOT@/part', order => 10 }
      concat_fragment { 'early': target => '@ROOT@/whole', content => "text\n", order => 9 }`,
    show: 'stat -c %a whole; cat whole',
    converged: '600\ntext\nfrom a file\n',
    drift: 'echo more >> whole',
  });

  test('tidy removes what matches, and a directory that this empties', async () => {
    const machine = isolatedMachine({ 'logs/a.log': 'a', 'logs/deep/b.log': 'b', 'logs/keep': 'k' });
    const manifest = `tidy { '@ROOT@/logs': recurse => true, matches => ['*.log', 'deep'], rmdirs => true }`;
    await machine.apply(manifest, 0, '--noop');
    expect(await machine.sh('cat logs/a.log logs/deep/b.log')).toBe('ab');
    await machine.apply(manifest, 2);
    expect(await machine.sh('find logs')).toBe('logs\nlogs/keep\n');
    await machine.apply(manifest, 0);
  });

  test('an anchor passes a refresh on', async () => {
    const machine = isolatedMachine();
    await machine.apply(
      `notify { 'a': } ~> anchor { 'b': } ~> exec { '/bin/mkdir @ROOT@/ran': refreshonly => true }`,
      2,
    );
    await machine.sh('test -d ran');
  });

  test('tidy spares an old directory that holds a young file, and never follows a link', async () => {
    const machine = isolatedMachine({ 'top/old/young': '', 'outside/file': '' });
    await machine.sh("ln -s ../outside top/link; touch -d '9 days ago' top/old outside/file");
    await machine.apply(`tidy { '@ROOT@/top': recurse => true, rmdirs => true, age => '1w', type => mtime }`, 0);
    await machine.sh('test -e top/old/young -a -e outside/file');
  });

  test('a bad pattern fails its own resource and no other', async () => {
    const machine = isolatedMachine({ rc: '' });
    await machine.apply(
      `file_line { default: path => '@ROOT@/rc'; 'bad': line => 'a', match => '('; 'good': line => 'b' }`,
      6,
    );
    expect(await machine.sh('cat rc')).toBe('b\n');
  });

  test('a fragment that cannot be read leaves the file as it was', async () => {
    const machine = isolatedMachine({ whole: 'before' });
    const log = await machine.apply(
      `concat_file { '@ROOT@/whole': } concat_fragment { 'a': target => '@ROOT@/whole', source => '/no/such' }`,
      4,
    );
    expect(log).toContain('/no/such');
    expect(await machine.sh('cat whole')).toBe('before');
  });

  test('a Sensitive fragment and an INI value stay out of the log', async () => {
    const machine = isolatedMachine({ whole: 'before', 'a.ini': 'key = earlier-secret\n' });
    const log = await machine.apply(
      `concat_file { '@ROOT@/whole': }
       concat_fragment { 'a': target => '@ROOT@/whole', content => Sensitive('hush-hush') }
       ini_setting { 'b': path => '@ROOT@/a.ini', setting => 'key', value => 'later-secret', show_diff => false }`,
      2,
      '--show_diff',
    );
    expect(log).not.toMatch(/hush|secret/);
    expect(await machine.sh('cat whole a.ini')).toBe('hush-hushkey = later-secret\n');
  });

  test('an edit keeps the inode, a byte-order mark, line endings and bytes that are not UTF-8', async () => {
    const machine = isolatedMachine({ rc: Buffer.from('\xef\xbb\xbfa=1\r\n# caf\xe9\r\nb=1\r\n', 'latin1') });
    await machine.sh('ln rc twin');
    await machine.apply(
      `file_line { 'a': path => '@ROOT@/rc', line => 'a=1' } file_line { 'b': path => '@ROOT@/rc', line => 'b=2', match => '^b=1$' }`,
      2,
    );
    await machine.sh(String.raw`printf '\357\273\277a=1\r\n# caf\351\r\nb=2\n' | cmp - twin`);
  });

  test("a link is followed when it is root's, and not when another user's leads to root's file", async () => {
    const machine = isolatedMachine({ real: '' });
    await machine.sh('ln -s real ours; ln -s real theirs; chown -h nobody theirs');
    const log = await machine.apply(
      `['ours', 'theirs'].each |$link| { file_line { $link: path => "@ROOT@/\${link}", line => $link } }`,
      6,
    );
    expect(log).toContain('Will not follow');
    expect(await machine.sh('cat real')).toBe('ours\n');
  });

  test('a full disk leaves the old content', async () => {
    const machine = isolatedMachine();
    await machine.sh('mkdir small; mount -t tmpfs -o size=4k small small; printf "a\\nlast\\n" > small/rc');
    const log = await machine.apply(
      `file_line { 'a': path => '@ROOT@/small/rc', line => '${'x'.repeat(9000)}', match => '^a' }`,
      4,
    );
    expect(log).toContain('ENOSPC');
    expect(await machine.sh('cat small/rc')).toBe('a\nlast\n');
  });
});
