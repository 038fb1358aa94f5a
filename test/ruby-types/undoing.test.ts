import { expect, test } from 'vitest';
import { describeNeeding } from '../support/needs.ts';
import { LIB, machineWithoutPuppet } from './support.ts';

const DIALS = {
  'dials/a/level': '1',
  [`${LIB}/type/dial.rb`]: `
    Puppet::Type.newtype(:dial) do
      newparam(:name)
      newproperty(:level) { munge { |level| Integer(level) * 10 } }
      newproperty(:label)
      newproperty(:stuck)
      newproperty(:command) { define_method(:retrieve) { :notrun } }
    end`,
  [`${LIB}/provider/dial/files.rb`]: `
    Puppet::Type.type(:dial).provide(:files) do
      def path(part); "@ROOT@/dials/#{name}/#{part}"; end
      def level; File.read(path(:level)).to_i; end
      def label; File.exist?(path(:label)) ? File.read(path(:label)) : :absent; end
      def stuck; File.exist?(path(:stuck)) ? 'yes' : 'no'; end
      %i[level label stuck command].each { |part| define_method("#{part}=") { |value| File.write(path(part), value) } }
    end`,
};

const BOOKS = {
  'books.json': '{"atlas":{"pages":200,"lent":false},"diary":{"pages":9,"lent":true,"note":"torn"}}',
  [`${LIB}/type/book.rb`]: `
    Puppet::ResourceApi.register_type(name: 'book', docs: 'A book.', features: ['canonicalize'], attributes: {
      ensure: { type: 'Enum[present, absent]', default: 'present' }, name: { type: 'String[1]', behaviour: :namevar },
      pages: { type: 'Integer[1]' }, lent: { type: 'Boolean', default: false }, note: { type: 'Optional[Pattern[/\\A[a-z]+\\z/]]' } })`,
  [`${LIB}/provider/book/book.rb`]: `
    class Puppet::Provider::Book::Book < Puppet::ResourceApi::SimpleProvider
      def all; JSON.parse(File.read('@ROOT@/books.json'), symbolize_names: true); end
      def store(books); File.write('@ROOT@/books.json', JSON.generate(books.sort.to_h)); end
      def canonicalize(_, books); books.each { |book| book[:note] &&= book[:note].downcase }; end
      def get(_); all.map { |name, book| book.merge(name: name.to_s, ensure: 'present') }; end
      def create(_, name, book); store(all.merge(name.to_sym => book.slice(:pages, :lent, :note))); end
      alias update create
      def delete(_, name); store(all.reject { |key, _| key.to_s == name }); end
    end`,
};

describeNeeding(['isolation', 'ruby'], 'undo for Ruby types', () => {
  test('the old value goes back without being munged again, and a later edit is kept unless forced', async () => {
    const machine = await machineWithoutPuppet(DIALS);
    await machine.apply(`dial { 'a': level => 5 }`, 2);
    await machine.sh('echo 7 >dials/a/level');
    expect(await machine.rollback(1)).toContain('has been edited');
    await machine.rollback(0, '--force');
    expect(await machine.sh('cat dials/a/level')).toBe('1');
  });

  test('a command, and a value that cannot be unset, say that they stay; the rest is restored', async () => {
    const machine = await machineWithoutPuppet(DIALS);
    await machine.apply(`dial { 'a': level => 5, label => 'new' } dial { 'b': name => 'a/.', command => 'run' }`, 2);
    const log = await machine.rollback(2);
    expect(log).toMatch(/Dial\[a\]: Not undone: 'label' had no value/);
    expect(log).toMatch(/Dial\[b\]: Not undone: .*'command'/);
    expect(await machine.sh('cd dials/a; cat level label command')).toBe('1newrun');
  });

  test('a provider that does not really set the old value fails the rollback', async () => {
    const machine = await machineWithoutPuppet(DIALS);
    await machine.apply(`dial { 'a': stuck => 'yes' }`, 2);
    expect(await machine.rollback(1)).toContain('did not set stuck back');
  });

  test('what a failed flush had half done is restored, and not taken for an edit', async () => {
    const machine = await machineWithoutPuppet({
      ...DIALS,
      [`${LIB}/provider/dial/files.rb`]: `
        Puppet::Type.type(:dial).provide(:files) do
          def level; File.read('@ROOT@/dials/a/level').to_i; end
          def level=(value); @wanted = value; end
          def flush
            File.write('@ROOT@/dials/a/level', [@wanted, 20].min)
            raise 'it turns no further' if @wanted > 20
          end
        end`,
    });
    expect(await machine.apply(`dial { 'a': level => 5 }`, 6)).toContain('turns no further');
    await machine.rollback(0);
    expect(await machine.sh('cat dials/a/level')).toBe('1');
  });

  test('neither the new secret nor the old shows in the errors of a rollback', async () => {
    const machine = await machineWithoutPuppet({
      ...DIALS,
      'dials/a/label': 'old-secret',
      [`${LIB}/provider/dial/files.rb`]: `
        Puppet::Type.type(:dial).provide(:files) do
          def attempt(step); raise "#{step} with #{resource.should(:label)}" if File.exist?("@ROOT@/no-#{step}"); end
          def label; attempt(:reading); File.read('@ROOT@/dials/a/label'); end
          def label=(value); attempt(:writing); File.write('@ROOT@/dials/a/label', value); end
        end`,
    });
    await machine.apply(`dial { 'a': label => Sensitive('new-secret') }`, 2);
    for (const step of ['reading', 'writing']) {
      await machine.sh(`rm -f no-*; touch no-${step}`);
      const log = await machine.rollback(1);
      expect(log).toContain(`${step} with [redacted]`);
      expect(log).not.toContain('-secret');
    }
  });

  test('the Resource API checks data types, creates, updates and purges, and all of it is undone', async () => {
    const machine = await machineWithoutPuppet(BOOKS);
    expect(await machine.apply(`book { 'a': pages => 0 }`, 1)).toContain('expects a value of type Integer[1], got 0');
    const manifest = `book { 'atlas': pages => 300, lent => true, note => 'NEW'; 'poems': pages => 4 } resources { 'book': purge => true }`;
    await machine.apply(manifest, 2);
    expect(JSON.parse(await machine.sh('cat books.json'))).toEqual({
      atlas: { pages: 300, lent: true, note: 'new' },
      poems: { pages: 4, lent: false },
    });
    await machine.apply(manifest, 0);
    await machine.rollback(0);
    expect(await machine.sh('cat books.json')).toBe(BOOKS['books.json']);
  });
});

describeNeeding(['isolation', 'ruby', 'modules', 'augeas', 'cron'], "undo for Debian's modules", () => {
  test('types that edit files get them back byte for byte', async () => {
    const machine = await machineWithoutPuppet(
      {
        'etc/pg.conf': '# connections\nport = 5432    # restart\nfsync off\n',
        'etc/java.ini': '[jvm]\nARGS = -Xmx1g -Xdebug\n',
        'etc/sshd': 'Port   22\n',
        'etc/fstab': '# static\nLABEL=old  /srv/old  ext4  rw  0 0\n',
      },
      ['postgresql', 'inifile', 'stdlib', 'augeas_core', 'mount_core', 'cron_core'],
    );
    await machine.sh('cp -r etc before; cp etc/fstab /etc/fstab; mkdir /srv/new');
    await machine.apply(
      `postgresql_conf { default: target => '@ROOT@/etc/pg.conf'; 'port': value => '1'; 'fsync': ensure => absent }
       ini_subsetting { 'a': path => '@ROOT@/etc/java.ini', section => 'jvm', setting => 'ARGS', subsetting => '-Xmx', value => '2g' }
       augeas { 'a': incl => '@ROOT@/etc/sshd', lens => 'Sshd.lns', changes => 'set Port 23' }
       cron { 'seen by mount': ensure => absent, noop => true }
       mount { '/srv/old': ensure => absent; '/srv/new': ensure => mounted, device => tmpfs, fstype => tmpfs }`,
      2,
    );
    expect(await machine.sh('findmnt /srv/new >/dev/null; diff -rq before etc | wc -l')).toBe('3\n');
    await machine.rollback(0);
    await machine.sh('diff -r before etc; cmp etc/fstab /etc/fstab; ! findmnt /srv/new');
  });

  test('types that run commands get their old values through the same provider', async () => {
    const machine = await machineWithoutPuppet({}, ['alternatives', 'vcsrepo']);
    await machine.sh(`touch /opt/a /opt/b; update-alternatives --install /usr/bin/viewer viewer /opt/a 50
      git init -qb main origin; cd origin; git config user.name Ana; git config user.email ana@example.com
      for word in one two; do echo $word >file; git add file; git commit -qm $word; git tag $word; done
      git clone -q . ../work; git -C ../work checkout -q one`);
    const state = () => machine.sh('update-alternatives --list viewer; cat work/file; ls -d fresh 2>/dev/null || true');
    const before = await state();
    await machine.apply(
      `alternative_entry { '/opt/b': ensure => present, altname => viewer, altlink => '/usr/bin/viewer', priority => 10 }
       Vcsrepo { ensure => present, provider => git, source => '@ROOT@/origin', revision => 'two' }
       vcsrepo { ['@ROOT@/work', '@ROOT@/fresh']: }`,
      2,
    );
    expect(await state()).toBe('/opt/a\n/opt/b\ntwo\nfresh\n');
    await machine.rollback(0);
    expect(await state()).toBe(before);
  });
});
