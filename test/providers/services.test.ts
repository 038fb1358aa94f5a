import { expect, test } from 'vitest';
import { CLI } from '../support/cli.ts';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';
import { timeline } from './timeline.ts';

const UNIT = '[Service]\nExecStart=/bin/true\n[Install]\nWantedBy=multi-user.target\n';

// Starting and stopping need a running systemd, so a stand-in answers those with the exit statuses that systemctl(1)
// documents. Enabling, disabling and masking go to the real program.
const SYSTEMD = {
  'bin/systemctl': `#!/bin/sh
for unit; do :; done
case $1 in
  is-active) if [ -e /run/active-$unit ]; then echo active; else echo inactive; exit 3; fi ;;
  start | restart)
    [ -e /usr/lib/systemd/system/$unit.service ] || { echo "Unit $unit.service not found." >&2; exit 5; }
    echo $1 $unit >> @ROOT@/calls; touch /run/active-$unit ;;
  stop) rm -f /run/active-$unit ;;
  show) if [ -e /run/stale ]; then echo NeedDaemonReload=yes; else echo NeedDaemonReload=no; fi ;;
  daemon-reload) echo $1 >> @ROOT@/calls; rm /run/stale ;;
  *) exec /usr/bin/systemctl "$@" ;;
esac
`,
  'units/wanted.service': UNIT,
  'units/unwanted.service': UNIT,
  'units/banned.service': UNIT,
  'units/helper.service': '[Service]\nExecStart=/bin/true\n',
};
const INSTALL_UNITS = 'cp units/* /usr/lib/systemd/system';

describeNeeding(['isolation', 'systemctl'], 'systemd services', () => {
  timeline('start, stop, enable, disable and mask', {
    files: SYSTEMD,
    setUp: `${INSTALL_UNITS}; systemctl enable unwanted; systemctl start unwanted`,
    manifest: `service {
      'wanted': ensure => running, enable => true;
      'unwanted': ensure => stopped, enable => false;
      'banned': enable => mask;
      'helper': enable => true }`,
    show: 'for unit in wanted unwanted banned; do echo $(systemctl is-active $unit) $(systemctl is-enabled $unit); done',
    converged: 'active enabled\ninactive disabled\ninactive masked\n',
    drift: 'systemctl stop wanted; systemctl unmask banned',
  });

  test.each([
    ['link', 'true', 'linked'],
    ['enable', 'false', 'enabled'],
    ['enable', 'mask', 'enabled'],
  ])('a unit from elsewhere, after systemctl %s and enable => %s, is %s again', async (verb, enable, state) => {
    const machine = isolatedMachine(SYSTEMD);
    await machine.sh(`cp units/wanted.service /opt; systemctl ${verb} /opt/wanted.service`);
    await machine.apply(`service { 'wanted': enable => ${enable} }`, 2);
    expect(await machine.bunraku('rollback')).toMatchObject({ status: 0 });
    expect(await machine.sh('systemctl is-enabled wanted || readlink /etc/systemd/system/wanted.service')).toBe(
      state === 'linked' ? 'linked\n/opt/wanted.service\n' : 'enabled\n',
    );
  });

  test('a refresh reloads changed units, then restarts only what is running', async () => {
    const machine = isolatedMachine(SYSTEMD);
    await machine.sh(`${INSTALL_UNITS}; touch /run/active-wanted /run/stale`);
    await machine.apply(`notify { 'change': } ~> service { ['wanted', 'unwanted']: }`, 2);
    expect(await machine.sh('cat calls')).toBe('daemon-reload\nrestart wanted\n');
  });

  test('a refresh does not unmask a unit', async () => {
    const machine = isolatedMachine(SYSTEMD);
    await machine.sh(`${INSTALL_UNITS}; touch /run/active-wanted; systemctl mask wanted`);
    await machine.apply(`notify { 'change': } ~> service { 'wanted': }`, 2);
    expect(await machine.sh('systemctl is-enabled wanted || true')).toBe('masked\n');
  });

  test('a unit that disabling leaves enabled is a failure', async () => {
    const machine = isolatedMachine(SYSTEMD);
    await machine.sh('mkdir -p /run/systemd/generator; cp units/wanted.service /run/systemd/generator');
    expect(await machine.apply(`service { 'wanted': enable => false }`, 4)).toContain('still enabled');
  });

  test('a lost connection is not taken for a disabled unit', async () => {
    const machine = isolatedMachine({ 'bin/systemctl': '#!/bin/sh\necho Failed to connect to bus >&2; exit 1\n' });
    expect(await machine.apply(`service { 'wanted': enable => false }`, 4)).toContain('Failed to connect');
  });

  test("a failed start gives systemctl's reason", async () => {
    const log = await isolatedMachine(SYSTEMD).apply(`service { 'missing': ensure => running }`, 4);
    expect(log).toContain('Unit missing.service not found');
  });
});

describeNeeding(['isolation'], 'services without systemd', () => {
  timeline('base, through the process table', {
    files: { 'bin/daemon': '#!/bin/sh\n/bin/sleep 86399 &\nuntil pgrep -fx "/bin/sleep 86399"; do :; done\n' },
    manifest: `service { 'sleeper': ensure => running, provider => base, binary => '@ROOT@/bin/daemon', pattern => 'sleep 86399$' }`,
    show: 'pgrep -cfx "/bin/sleep 86399" || true',
    converged: '1\n',
    drift: 'kill $(pgrep -fx "/bin/sleep 86399")',
  });

  test('a daemon that started the run is seen, and the command line of the run itself is not', async () => {
    const machine = isolatedMachine({ 'bin/schedulerd': '#!/bin/sh\nsh ./job\nexit\n' });
    const manifest = "service { ['schedulerd', 'missingd']: ensure => running, hasstatus => false }";
    const command = [...CLI, 'apply', '--noop', '--vardir=var', '--confdir=conf'].join(' ');
    await machine.sh(`cat > job <<'END'\ntimeout 100 ${command} -e "${manifest}"\nEND`);
    expect((await machine.sh('schedulerd')).match(/Service\[\w+\]/g)).toEqual(['Service[missingd]']);
  });

  timeline('an init script', {
    files: {
      script: `#!/bin/sh
### BEGIN INIT INFO
# Provides: scripted
# Default-Start: 2 3 4 5
# Default-Stop: 0 1 6
### END INIT INFO
case $1 in start) touch /run/scripted ;; stop) rm /run/scripted ;; status) [ -e /run/scripted ] || exit 3 ;; esac
`,
    },
    setUp: 'cp script /etc/init.d/scripted',
    manifest: `service { 'scripted': ensure => running, enable => true }`,
    show: 'find /run/ /etc/rc2.d/ -name scripted -o -name "[SK]*scripted"',
    converged: '/run/scripted\n/etc/rc2.d/S01scripted\n',
    drift: 'update-rc.d scripted disable',
  });
});
