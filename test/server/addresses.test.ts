import { expect, test } from 'vitest';
import { CLI, run, stateFlags } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { site } from '../support/server.ts';

describeNeeding(['isolation', 'curl'], 'in a private network', () => {
  test('by default the server answers on IPv4 and IPv6', async () => {
    const script = `ip link set lo up; "$@" >/dev/null &
    for host in 127.0.0.1 [::1]; do
      curl -ksg --noproxy '*' --retry 100 --retry-delay 1 --retry-connrefused "https://$host:8140/status/v1/simple"; echo
    done`;
    const server = [...CLI, 'server', ...stateFlags(site()), '--certname', 'localhost', '--workers', '1'];
    const { stdout } = await run(['unshare', '--net', '--pid', '--kill-child', 'sh', '-c', script, 'sh', ...server]);
    expect(stdout).toBe('running\nrunning\n');
  });
});
