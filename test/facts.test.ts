import { once } from 'node:events';
import http from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bunraku, CLI, stateFlags } from './support/cli.ts';
import { isolatedMachine } from './support/machine.ts';
import { describeNeeding } from './support/needs.ts';
import { scratch, type Files } from './support/scratch.ts';

async function factsWith(files: Files, args: string[] = [], env = {}) {
  const root = scratch(files);
  const command = [
    'facts',
    ...args,
    '--modulepath',
    `${root}/modules`,
    '--facter_conf',
    `${root}/facter.conf`,
    ...stateFlags(root),
  ];
  const result = await bunraku(command, { env: { ...process.env, ...env } });
  return {
    ...result,
    get facts() {
      expect(result.status, result.stderr).toBe(0);
      return JSON.parse(result.stdout);
    },
  };
}

describe('the facts command', () => {
  test('says who the client is', async () => {
    const { facts } = await factsWith({}, ['--certname', 'web1']);
    expect(facts).toMatchObject({ clientcert: 'web1', clientversion: '7.34.0', bunraku_version: expect.any(String) });
    expect(facts).not.toHaveProperty('implementation');
  });

  test('reaches into structured facts, also through keys with dots', async () => {
    const files = { 'var/facts.d/a.json': '{"links": {"eth0.7": {"peers": ["a", "b"]}}}' };
    expect((await factsWith(files, ['links.eth0.7.peers.1', '--value-only'])).stdout).toBe('b\n');
    expect((await factsWith(files, ['kernel'])).facts).toEqual({ kernel: 'Linux' });
  });

  test('suggests a name for a misspelt one', async () => {
    const { status, stderr } = await factsWith({}, ['kernal']);
    expect(status).toBe(1);
    expect(stderr).toMatch(/no fact 'kernal'[^]*kernel/);
  });

  test('leaves legacy names out on request', async () => {
    expect((await factsWith({})).facts).toHaveProperty('osfamily');
    expect((await factsWith({}, ['--no-include_legacy_facts'])).facts).not.toHaveProperty('osfamily');
  });
});

describe('external facts', () => {
  test('come from data files, programs and the environment', async () => {
    const files = {
      'modules/site/facts.d/a.txt': 'Rack=r=7\nrole=file\n',
      'modules/site/facts.d/b.yaml': 'ports: [80, ~]\nkernel: Hurd\n',
      'var/facts.d/c.json': '{"ratio": 1.0}',
      'var/facts.d/d': '#!/bin/sh\necho tier=gold',
      'var/facts.d/e': '#!/bin/sh\necho \'{"owner": {"team": "ops"}}\'',
    };
    const { facts, stdout } = await factsWith(files, [], { FACTER_ROLE: 'web' });
    expect(facts).toMatchObject({ rack: 'r=7', ports: [80, ''], tier: 'gold', owner: { team: 'ops' } });
    expect(facts).toMatchObject({ role: 'web', kernel: 'Hurd' });
    expect(stdout).toContain('"ratio": 1.0');
  });

  test('one that is broken is named, and the others are read', async () => {
    const files = {
      'var/facts.d/a.json': '{"cut": ',
      'var/facts.d/c.sh': 'echo forgot=chmod',
      'var/facts.d/d.txt': 'fine=yes',
    };
    const { facts, stderr } = await factsWith(files);
    expect(facts.fine).toBe('yes');
    for (const name of ['a.json', 'c.sh']) expect(stderr).toContain(`facts.d/${name}: `);
  });

  test.each(['sleep 600', 'echo half=way; kill -KILL $$'])(
    'one that is cut short (%s) gives no facts at all',
    async (script) => {
      const result = await factsWith({ 'var/facts.d/b': `#!/bin/sh\n${script}` }, ['--fact_timeout', '1']);
      expect([result.status, result.stdout, result.stderr]).toEqual([1, '', expect.stringContaining('facts.d/b: ')]);
    },
  );

  test('have strings for keys at any depth', async () => {
    const root = scratch({ 'var/facts.d/a.yaml': 'ports: [{80: web}]' });
    const { stdout } = await bunraku(['apply', '-e', "notice($facts[ports][0]['80'])", ...stateFlags(root)]);
    expect(stdout).toContain(': web');
  });
});

describeNeeding(['ruby'], "modules' Ruby facts", () => {
  test('follow confines, weights and aggregates, and read other facts', async () => {
    const { facts, stderr } = await factsWith({
      'modules/site/facts.d/a.txt': 'outranked=external',
      'modules/site/lib/facter/all.rb': `
        Facter.add(:shout) { setcode { Facter.value(:later).upcase + Facter.value('os.hardware').size.class.name } }
        Facter.add(:later) { setcode 'echo hello' }
        Facter.add(:elsewhere) { confine kernel: 'windows'; setcode { 1 } }
        Facter.add(:weighed) { has_weight 1; setcode { 'light' } }
        Facter.add(:weighed) { has_weight 9; setcode { 'heavy' } }
        Facter.add(:weighed) { has_weight 99; setcode { nil } }
        Facter.add(:outranked) { setcode { 'ruby' } }
        Facter.add(:joined, type: :aggregate) { chunk(:a) { { 'a' => 1 } }; chunk(:b) { { 'b' => 2 } } }`,
    });
    expect(stderr).toBe('');
    expect(facts).toMatchObject({ shout: 'HELLOInteger', weighed: 'heavy', outranked: 'external' });
    expect(facts.joined).toEqual({ a: 1, b: 2 });
    expect(facts).not.toHaveProperty('elsewhere');
  });

  test("read Puppet's settings and default providers, and find no value for a name that is no setting", async () => {
    const { facts, stderr } = await factsWith({
      'modules/site/lib/facter/all.rb': `
        Facter.add(:key) { setcode { Puppet.settings.values(Puppet[:environment].to_sym, :main).interpolate(:hostprivkey) } }
        Facter.add(:retired) { setcode { Puppet[:stringify_facts].inspect } }
        Facter.add(:manager) { setcode { Puppet::Type.type(:package).newpackage(name: 'dummy')[:provider].to_s } }`,
    });
    expect(stderr).toBe('');
    expect(facts).toMatchObject({ key: expect.stringMatching(/\/private_keys\/.+\.pem$/), retired: 'nil' });
    expect(['apt', 'dnf', 'yum', 'zypper', 'apk']).toContain(facts.manager);
  });

  test('one that raises or does not parse costs only itself', async () => {
    const { facts, stderr } = await factsWith({
      'modules/site/lib/facter/a.rb': 'Facter.add(:raises) { setcode { raise "no luck" } }',
      'modules/site/lib/facter/c.rb': 'Facter.add(:unparsed) {',
      'modules/site/lib/facter/d.rb': 'Facter.add(:fine) { setcode { puts "noise"; true } }',
    });
    expect(facts.fine).toBe(true);
    for (const words of ["'raises': no luck", 'facter/c.rb']) expect(stderr).toContain(words);
  });
});

test('cloud metadata is asked for only when the setting says so, and credentials stay out', async () => {
  const answers = {
    '/latest/meta-data/': 'instance-id\niam/',
    '/latest/meta-data/instance-id': 'i-123',
    '/latest/meta-data/iam/': 'security-credentials/',
    '/computeMetadata/v1/?recursive=true&alt=json': '{"instance": {"id": "i-123"}}',
    '/metadata/instance?api-version=2020-09-01': '{"compute": {"vmId": "i-123"}}',
  };
  const asked = [];
  const service = http.createServer(({ url }, response) => {
    asked.push(url);
    response.writeHead(url in answers ? 200 : 404).end(answers[url]);
  });
  await once(service.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void service.close());
  const address = ['--cloud_metadata_url', `http://127.0.0.1:${service.address().port}`];

  expect((await factsWith({}, address)).stdout).not.toContain('i-123');
  expect(asked).toEqual([]);
  expect((await factsWith({}, [...address, '--cloud_metadata'])).stdout).toContain('i-123');
  expect(asked.join()).not.toContain('security-credentials');
});

describeNeeding(['puppet', 'isolation'], 'beside Facter', () => {
  /** They move between one run and the next, so only their kinds are compared. */
  const MOVING =
    /^(?:load_averages|system_uptime|uptime|(?:memory|swap)free|processors\.speed)|^(?:memory|mountpoints)\..*\.(?:available|used|capacity)/;
  /** Puppet adds these to Facter's. */
  const OURS_ALONE = /^(?:client(?:cert|noop|version)|puppetversion|bunraku_version)\b/;
  /** What came after Facter 4.3, which is the reference. */
  const NEWER =
    /^facterversion|^processors\.extensions|^dmi\.product\.version|\.(?:operational_state|physical|duplex|parttype)$|^networking.*speed/;
  const compared = (facts) =>
    Object.fromEntries(leaves(facts).filter(([name]) => !OURS_ALONE.test(name) && !NEWER.test(name)));

  const leaves = (value, name = '') =>
    value?.constructor === Object
      ? Object.entries(value).flatMap(([key, part]) => leaves(part, name ? `${name}.${key}` : key))
      : [[name, MOVING.test(name) ? typeof value : (value ?? '')]];

  test('every fact agrees', async () => {
    const machine = isolatedMachine();
    await machine.sh(`
      mount -t sysfs -o ro sysfs /sys # Shows this machine's own interfaces.
      hostname web1 && echo '127.0.1.1 web1.example.com web1' >>/etc/hosts && echo 'search example.com' >/etc/resolv.conf
      ip link set lo up && ip link add front type veth peer name back
      for name in front back; do ip link set $name addrgenmode none; done
      ip address add 192.0.2.10/26 dev front && ip address add 198.51.100.7/24 dev front
      ip address add 2001:db8::10/64 dev front nodad
      ip link add attic type bridge && ip address add 203.0.113.1/28 dev attic
      ip address add 203.0.113.17/28 dev attic label attic:1
      ip link set front up && ip link set back up && ip route add default dev front
      mkdir -p /etc/ssh /etc/facter/facts.d && ssh-keygen -A && echo 'rack: [7, a]' >/etc/facter/facts.d/site.yaml`);
    const theirs = JSON.parse(await machine.sh('facter --json --show-legacy 2>/dev/null'));
    const ours = JSON.parse(await machine.sh([...CLI, 'facts', ...stateFlags('@ROOT@')].join(' ')));
    expect(theirs).toMatchObject({ fqdn: 'web1.example.com', ipaddress: '192.0.2.10', rack: [7, 'a'] });
    expect(Object.keys(ours.networking.interfaces)).toEqual(['lo', 'back', 'front', 'attic', 'attic:1']);
    // Facter needs an optional gem for this one.
    if (!theirs.mountpoints) delete ours.mountpoints;
    expect(compared(ours)).toEqual(compared(theirs));
    expect(ours.networking.interfaces.front).toMatchObject({ operational_state: 'up', physical: false });
  });
});
