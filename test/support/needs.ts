import { spawnSync } from 'node:child_process';
import { describe, test } from 'vitest';

/** The environment in which Ruby's `puppet` is version 8. It needs `newerModules`. */
export const PUPPET_8 = {
  ...process.env,
  RUBYLIB: `${process.env.XDG_CACHE_HOME || `${process.env.HOME}/.cache`}/bunraku-debian-13/puppet/usr/lib/ruby/vendor_ruby`,
};

const NEEDS = {
  ruby: { probe: 'command -v ruby', install: 'apt-get install ruby' },
  puppet: {
    probe: 'command -v puppet && grep EC2 /etc/facter/facter.conf && unshare --pid --kill-child --mount-proc true',
    install: 'as root, scripts/reference/install-reference',
  },
  rspec: { probe: 'command -v rspec', install: 'apt-get install ruby-rspec' },
  puppetserver: {
    probe: 'dpkg -s puppetserver puppetdb puppet-terminus-puppetdb dbconfig-no-thanks postgresql-15',
    install: 'as root, .ci/install-tools',
  },
  postgresql: { probe: 'ls /usr/lib/postgresql/*/bin/initdb', install: 'apt-get install postgresql' },
  pypuppetdb: { probe: '/usr/bin/python3 -c "import pypuppetdb"', install: 'apt-get install python3-pypuppetdb' },
  r10k: { probe: 'command -v r10k', install: 'apt-get install r10k' },
  chromium: { probe: 'command -v chromium', install: 'apt-get install chromium' },
  eyaml: { probe: 'command -v eyaml', install: 'apt-get install hiera-eyaml' },
  rpm: {
    probe: 'command -v rpmbuild && command -v dnf && command -v createrepo_c',
    install: 'apt-get install rpm dnf createrepo-c',
  },
  zypper: { probe: 'command -v zypper', install: 'apt-get install zypper' },
  pip: { probe: 'test -x /usr/bin/pip3', install: 'apt-get install python3-pip' },
  openrc: {
    probe: 'command -v busybox && test -d "$HOME/.cache/bunraku-openrc"',
    install: 'apt-get install busybox; scripts/reference/fetch-openrc',
  },
  systemctl: { probe: 'command -v systemctl', install: 'apt-get install systemd' },
  curl: { probe: 'command -v curl && command -v ip', install: 'apt-get install curl iproute2' },
  cron: { probe: 'command -v crontab', install: 'apt-get install cron' },
  augeas: { probe: 'ruby -raugeas -e 0', install: 'apt-get install ruby-augeas augeas-lenses' },
  xattrs: {
    probe: 'command -v setfacl && command -v setfattr && command -v setcap',
    install: 'apt-get install acl attr libcap2-bin',
  },
  selinux: { probe: 'command -v matchpathcon', install: 'apt-get install selinux-utils' },
  strace: { probe: 'strace -o /dev/null true', install: 'apt-get install strace' },
  manuals: { probe: 'command -v groff', install: 'apt-get install groff-base' },
  modules: {
    probe: 'test -d "${XDG_CACHE_HOME:-$HOME/.cache}/bunraku-conformance/modules"',
    install: 'scripts/reference/fetch-modules',
  },
  newerModules: {
    probe: 'test -d "${XDG_CACHE_HOME:-$HOME/.cache}/bunraku-debian-13"',
    install: 'scripts/reference/fetch-debian-13',
  },
  isolation: { probe: 'unshare --mount --net --pid --kill-child --mount-proc true', install: 'run the tests as root' },
};

/** A suite that needs more than Node. Without it the suite is skipped by name, or fails under BUNRAKU_NO_SKIPS. */
export function describeNeeding(needs: (keyof typeof NEEDS)[], name: string, suite: () => void) {
  const missing = needs.filter((need) => spawnSync('sh', ['-c', NEEDS[need].probe]).status !== 0);
  if (missing.length === 0) return describe(name, suite);
  const reason = missing.map((need) => `needs ${need} (${NEEDS[need].install})`).join(', ');
  if (process.env.BUNRAKU_NO_SKIPS) {
    return test(name, () => {
      throw new Error(reason);
    });
  }
  process.stderr.write(`Skipped "${name}": ${reason}\n`);
  return test.skip(`${name}: ${reason}`, () => {});
}
