/** SSH host keys, the versions of Ruby, Augeas and Puppet's package, and Xen's guests. */
import fs from 'node:fs';
import path from 'node:path';
import { commandOutput, runCommand, which } from '../../system/command.ts';
import { renamed, structure, type FactGroup, type Facts, type Machine } from '../machine.ts';

/** With each algorithm's number in an SSHFP record. */
const KEY_ALGORITHMS = { dsa: 2, ecdsa: 3, ed25519: 4, rsa: 1 };

export async function ssh(machine: Machine): Promise<FactGroup> {
  const keys: Facts = {};
  const legacy: Facts = {};
  for (const [name, number] of Object.entries(KEY_ALGORITHMS)) {
    const [type, key] = machine.table(`/etc/ssh/ssh_host_${name}_key.pub`)[0] ?? [];
    if (key === undefined) continue;
    const { createHash } = await import('node:crypto');
    const [sha1, sha256] = ['sha1', 'sha256'].map(
      (digest, index) => `SSHFP ${number} ${index + 1} ${createHash(digest).update(key, 'base64').digest('hex')}`,
    );
    keys[name] = structure({ fingerprints: structure({ sha1, sha256 }), key, type });
    legacy[`ssh${name}key`] = key;
    legacy[`sshfp_${name}`] = `${sha1}\n${sha256}`;
  }
  return { facts: { ssh: structure(keys) }, legacy };
}

/** Where Debian, Red Hat and Ruby's own installer put the record of how Ruby was built. */
function findRbconfig(machine: Machine, prefix: string): string | undefined {
  const inside = (folder: string, wanted: RegExp): string[] =>
    machine
      .list(folder)
      .filter((name) => wanted.test(name))
      .reverse()
      .map((name) => `${folder}/${name}`);
  const folders = [
    ...inside(`${prefix}/lib`, /-linux-/).flatMap((folder) => inside(`${folder}/ruby`, /^\d/)),
    `${prefix}/lib64/ruby`,
    ...inside(`${prefix}/lib/ruby`, /^\d/).flatMap((folder) => inside(folder, /-linux/)),
  ];
  return folders.map((folder) => `${folder}/rbconfig.rb`).find((file) => machine.exists(file));
}

/** Where the official packages of Puppet and OpenVox lie, with a Ruby of their own. */
const PACKAGED = '/opt/puppetlabs/puppet';

export const packagedAgent = (machine: Machine): FactGroup => ({
  facts: { aio_agent_version: machine.find(`${PACKAGED}/VERSION`, /^(\d+(?:\.\d+){2,4})/) },
});

/** Read from Ruby's files, because starting it would take longer than all other facts together. */
export function ruby(machine: Machine): FactGroup {
  const program = which('ruby');
  const file =
    findRbconfig(machine, PACKAGED) ??
    (program && findRbconfig(machine, path.resolve(fs.realpathSync(program), '../..')));
  if (!file) return { facts: {} };
  const setting = (name: string): string | undefined =>
    name === 'prefix'
      ? file.slice(0, file.search(/\/lib(?:64)?\//))
      : machine
          .find(file, new RegExp(`CONFIG\\["${name}"\\] = "(.*)"`))
          ?.replace(/\$\((\w+)\)/g, (_, other: string) => setting(other) ?? '');
  const facts = { platform: setting('arch'), sitedir: setting('sitelibdir'), version: setting('RUBY_PROGRAM_VERSION') };
  return {
    facts: { ruby: structure(facts) },
    legacy: renamed(facts, { rubyplatform: 'platform', rubysitedir: 'sitedir', rubyversion: 'version' }),
  };
}

export async function augeas(machine: Machine): Promise<FactGroup> {
  if (!machine.exists('/usr/share/augeas')) return { facts: {} };
  let version = /\nVersion: ([\d.]+)/.exec(machine.paragraph('/var/lib/dpkg/status', 'Package: libaugeas0') ?? '')?.[1];
  if (version === undefined && which('augparse')) {
    version = /augparse ([\d.]+)/.exec((await runCommand(['augparse', '--version'], { combine: true })).stdout)?.[1];
  }
  return { facts: { augeas: structure({ version }) }, legacy: { augeasversion: version } };
}

export async function xen(machine: Machine): Promise<FactGroup> {
  const isHost = machine.read('/proc/xen/capabilities')?.includes('control_d') && process.geteuid!() === 0;
  if (!isHost || !which('xl')) return { facts: {} };
  const names = (await commandOutput(['xl', 'list'])).match(/^\S+/gm) ?? [];
  const domains = names.filter((name) => name !== 'Name' && name !== 'Domain-0');
  return { facts: { xen: structure({ domains }) }, legacy: { xendomains: domains.join() } };
}
