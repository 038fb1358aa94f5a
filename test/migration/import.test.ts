import { expect, test } from 'vitest';
import { CLI } from '../support/cli.ts';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';
import { MAKE_CADIR } from '../support/puppet-ca.ts';
import type { Files } from '../support/scratch.ts';

const BUNRAKU = CLI.join(' ');
const DIGEST = 'find /etc/puppet* /opt/puppetlabs /var/*/puppet* -printf "%p %u %m %T@ %s\\n" 2>&1 | sort | sha256sum';

const catalog = (...resources: object[]) =>
  JSON.stringify({
    name: 'web',
    resources: [
      { type: 'Stage', title: 'main' },
      { type: 'Class', title: 'Settings' },
      { type: 'Class', title: 'Main' },
      ...resources,
    ],
    edges: [
      { source: 'Stage[main]', target: 'Class[Settings]' },
      { source: 'Stage[main]', target: 'Class[Main]' },
      { source: 'Class[Main]', target: 'Notify[a]' },
    ],
  });

/** `files` are below the root, and replace whatever Puppet the machine has. */
async function machineWith(files: Files, tools: Files = {}) {
  const tree = Object.fromEntries(Object.entries(files).map(([name, content]) => [`tree/${name}`, content]));
  const machine = isolatedMachine({ 'bin/getent': '#!/bin/sh\nexit 2', ...tree, ...tools });
  await machine.sh(`rm -rf /etc/puppet* /etc/bunraku /opt/puppetlabs /var/*/puppet* /var/lib/bunraku*
    id puppet || useradd --system puppet
    cp -r tree/etc tree/[ouv]* /`);
  const bunraku = async (words: string, status = 0) => {
    const [, output, exit] = /^([^]*)exit (\d+)\n$/.exec(
      await machine.sh(`set +e; ${BUNRAKU} ${words}; echo exit $?`),
    )!;
    expect(Number(exit), output).toBe(status);
    return output;
  };
  const settings = async (section: string) =>
    JSON.parse(await bunraku(`config print --section ${section} --render-as json`));
  return { sh: (command: string) => machine.sh(command), bunraku, settings };
}

const STATE = '/opt/puppetlabs/server/data/puppetserver';
const CODE = 'etc/puppetlabs/code/environments/production';
const OPENVOX_SERVER = {
  'opt/puppetlabs/puppet/lib/ruby/vendor_ruby/puppet/version.rb':
    "PUPPETVERSION = '8.24.2'\nIMPLEMENTATION = 'openvox'",
  'etc/puppetlabs/puppet/puppet.conf': `[main]\r\ncertname = web\r\nhostcert = $certdir/$certname.pem\r\n[server]\r\nstrict = off\r\nenvironment_timeout = unlimited`,
  'etc/puppetlabs/puppetserver/conf.d/puppetserver.conf': `jruby-puppet: { server-var-dir: ${STATE}\n gem-path: [\${jruby-puppet.gem-home}] }`,
  'etc/puppetlabs/puppetserver/conf.d/webserver.conf': 'webserver: { ssl-host: 0.0.0.0, ssl-port: 8150 }',
  'etc/puppetlabs/puppetserver/conf.d/auth.conf': 'authorization: { version: 1, rules: [] }',
  [`${CODE}/manifests/site.pp`]:
    'notify { a: message => "${kept()} ${settings::ssldir} ${serverversion} ${facts[rack]}" }',
  [`${CODE}/lib/puppet/functions/kept.rb`]: `Puppet::Functions.create_function(:kept) do
    def kept
      File.read(File.join(Puppet[:vardir], 'passwords/db'))
    end
  end`,
  [`${STATE}/passwords/db`]: 'hush',
  [`${STATE}/reports/web/1.yaml`]: '',
  [`${STATE}/server_data/facts/web.json`]: '{ "name": "web", "values": { "rack": "r7" } }',
  [`${STATE}/yaml/facts/gone.yaml`]: 'values: {}',
  'opt/puppetlabs/puppet/cache/client_data/catalog/web.json': catalog({
    type: 'Notify',
    title: 'a',
    parameters: { message: 'hush /etc/puppetlabs/puppet/ssl 8.24.2 r7' },
  }),
};

describeNeeding(['isolation', 'ruby'], 'import puppet', () => {
  test(
    "takes over OpenVox's server after a trial, can be repeated, and changes nothing of it",
    { timeout: 600_000 },
    async () => {
      const { sh, bunraku, settings } = await machineWith(OPENVOX_SERVER);
      await sh(`cd /etc/puppetlabs; mkdir -p puppetserver/ca puppet/ssl/private_keys; cd puppetserver/ca; ${MAKE_CADIR}
      cp web.key ../../puppet/ssl/private_keys/web.pem
      chmod 600 ${STATE}/passwords/db; chown -R puppet ${STATE}`);
      const before = await sh(DIGEST);

      expect(await bunraku('import puppet --noop')).toMatch(
        /OpenVox 8.24.2 .* a server[^]*1 node: 0 changed, 1 unchanged/,
      );
      await sh('test ! -e /etc/bunraku -a ! -e /var/lib/bunraku-server');

      expect(await bunraku('import puppet')).toContain('1 node: 0 changed, 1 unchanged');
      expect(await settings('server')).toMatchObject({
        puppet_version: '8.24.2',
        strict: 'off',
        strict_variables: 'true',
        serverport: '8150',
        autosign: '/etc/puppetlabs/puppet/autosign.conf',
        authconfig: '/etc/puppetlabs/puppetserver/conf.d/auth.conf',
      });
      const ours = 'cd /var/lib/bunraku-server; find . ! -user puppet -o -name reports';
      expect(await sh(`${ours}; cmp ssl/private_keys/web.pem /etc/puppetlabs/puppet/ssl/private_keys/web.pem`)).toBe(
        '',
      );
      expect(await sh(DIGEST)).toBe(before);

      const rule = '{ name: open, sort-order: 1, allow: "*", match-request: { type: path, path: "/puppet-ca" } }';
      await sh(`cd /etc/puppetlabs/puppetserver/conf.d; sed -i.stock 's|\\[]|[${rule}]|' auth.conf`);
      expect(await bunraku('import puppet', 1)).toMatch(/auth.conf.* to every certificate[^]*Nothing was imported/);
      await sh('cd /etc/puppetlabs/puppetserver/conf.d; mv auth.conf.stock auth.conf');

      await sh(`printf changed >${STATE}/passwords/db; echo 'runinterval = 7m' >>/etc/bunraku/bunraku.conf`);
      const written = await sh('cat /etc/bunraku/bunraku.conf');
      expect(await bunraku('import puppet', 2)).toMatch(/- +message => 'hush .*\n\+ +message => 'changed /);
      expect(await sh('cat /etc/bunraku/bunraku.conf /var/lib/bunraku-server/passwords/db.until-*')).toBe(
        `${written}hush`,
      );

      await sh('printf renewed >/var/lib/bunraku-server/passwords/db');
      expect(await bunraku('import puppet', 2)).toContain("message => 'renewed ");
    },
  );

  test(
    "stops at what it cannot honour on Debian's node, and keeps the name that DNS gave",
    { timeout: 600_000 },
    async () => {
      const { sh, bunraku, settings } = await machineWith(
        {
          'usr/lib/ruby/vendor_ruby/puppet/version.rb': "PUPPETVERSION = '7.23.0'",
          'etc/puppet/puppet.conf':
            '[agent]\nuse_srv_records = true\nhttp_proxy_password = hunter2\ncertificate_revocation = leaf',
          'var/cache/puppet/client_data/catalog/web.dns.example.json': catalog(
            { type: 'Notify', title: 'a' },
            { type: 'Gadget', title: 'b', kind: 'compilable_type' },
          ),
        },
        { 'bin/getent': '#!/bin/sh\necho "192.0.2.1 STREAM $2.dns.example"' },
      );
      await sh('hostname web');
      const refused = await bunraku('import puppet', 1);
      expect(refused).toMatch(/puppet.conf:2.*use_srv_records[^]*puppet.conf:4.*certificate_revocation[^]*type gadget/);

      await sh(`mkdir /etc/bunraku; printf 'use_srv_records = false\\ncertificate_revocation = chain' >/etc/bunraku/bunraku.conf
      rm /var/cache/puppet/client_data/catalog/*`);
      await bunraku('import puppet');
      expect(await settings('agent')).toMatchObject({
        certname: 'web.dns.example',
        server: 'puppet',
        ssldir: '/var/lib/puppet/ssl',
        vardir: '/var/cache/puppet',
        cloud_metadata: 'false',
      });
      expect(await bunraku('facts networking.fqdn')).toContain('web.dns.example');
      expect(await sh('stat -c %a /etc/bunraku/bunraku.conf')).toBe('640\n');
    },
  );

  test('turns cloud facts on where Facter had them', async () => {
    const { sh, bunraku } = await machineWith({
      'etc/puppetlabs/puppet/puppet.conf': '',
      'opt/puppetlabs/puppet/VERSION': '8.10.0',
    });
    await sh(`rm -f /etc/facter/facter.conf; mount -t tmpfs none /sys/class; mkdir -p /sys/class/dmi/id
      echo Amazon EC2 >/sys/class/dmi/id/sys_vendor`);
    await bunraku('import puppet');
    expect(await bunraku('config print cloud_metadata puppet_version')).toBe(
      'cloud_metadata = true\npuppet_version = 8.10.0\n',
    );
  });
});
