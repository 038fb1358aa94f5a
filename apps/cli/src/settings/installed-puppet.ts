/** Where the packages of Puppet and OpenVox keep their files, and which of them this machine has. */
import fs from 'node:fs';
import path from 'node:path';

export interface Layout {
  readonly confdir: string;
  /** The folder that holds `puppet.rb`. */
  readonly library: string;
  readonly serverVardir: string;
  /** Those of Puppet's defaults for root that the packager chose. */
  readonly defaults: Readonly<Record<string, string>>;
}

/** That of the official packages, which OpenVox's share, and Debian's. */
export const LAYOUTS: readonly Layout[] = [
  {
    confdir: '/etc/puppetlabs/puppet',
    library: '/opt/puppetlabs/puppet/lib/ruby/vendor_ruby',
    serverVardir: '/opt/puppetlabs/server/data/puppetserver',
    defaults: {
      codedir: '/etc/puppetlabs/code',
      vardir: '/opt/puppetlabs/puppet/cache',
      publicdir: '/opt/puppetlabs/puppet/public',
      ssldir: '$confdir/ssl',
      basemodulepath: '$codedir/modules:/opt/puppetlabs/puppet/modules',
      vendormoduledir: '/opt/puppetlabs/puppet/vendor_modules',
    },
  },
  {
    confdir: '/etc/puppet',
    library: '/usr/lib/ruby/vendor_ruby',
    serverVardir: '/var/lib/puppetserver',
    defaults: {
      codedir: '/etc/puppet/code',
      vardir: '/var/cache/puppet',
      publicdir: '/var/cache/puppet/public',
      ssldir: '/var/lib/puppet/ssl',
      basemodulepath: '$codedir/modules:/usr/share/puppet/modules',
      vendormoduledir: '/usr/share/puppet/vendor_modules',
    },
  },
];

export interface InstalledPuppet {
  readonly layout: Layout;
  readonly version: string | undefined;
  readonly implementation: 'puppet' | 'openvox';
}

const textOf = (file: string): string => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '');

/** Read from its files, since starting Puppet takes seconds and makes folders. */
function installedIn(layout: Layout): InstalledPuppet {
  const source = textOf(path.join(layout.library, 'puppet/version.rb'));
  const packaged = textOf(path.join(layout.library, '../../../VERSION'));
  return {
    layout,
    version: /PUPPETVERSION = ['"]([^'"]+)/.exec(source)?.[1] ?? /^\d+\.\d+\.\d+/.exec(packaged)?.[0],
    implementation: /IMPLEMENTATION = ['"]openvox/.test(source) ? 'openvox' : 'puppet',
  };
}

/** The one whose program is there, or else one that has left its settings behind. */
export function installedPuppet(): InstalledPuppet | undefined {
  const all = LAYOUTS.map(installedIn);
  return all.find(({ version }) => version) ?? all.find(({ layout }) => fs.existsSync(layout.confdir));
}
