/** This machine's Puppet, and the settings that it runs with. Nothing here starts Puppet or writes. */
import fs from 'node:fs';
import path from 'node:path';
import { problem, readSource } from '@bunraku/values';
import { installedPuppet, LAYOUTS, type InstalledPuppet } from '../settings/installed-puppet.ts';
import { entriesFor, parseSettingsFile, type FileEntry, type Section } from '../settings/settings-file.ts';
import { Settings, type Assignment } from '../settings/settings.ts';
import { readPuppetServer, type PuppetServer } from './puppet-server.ts';

export type Role = Exclude<Section, 'main'>;
type Texts = Readonly<Record<string, string>>;

/** Those of Puppet's defaults that are not ours, or that lead to its folders. */
const DEFAULTS: Texts = { server: 'puppet', node_terminus: 'plain', csr_attributes: '$confdir/csr_attributes.yaml' };
const SERVER_DEFAULTS: Texts = {
  autosign: '$confdir/autosign.conf',
  fileserverconfig: '$confdir/fileserver.conf',
  trusted_oid_mapping_file: '$confdir/custom_trusted_oid_mapping.yaml',
  storeconfigs: 'false',
  yamldir: '$vardir/yaml',
  server_datadir: '$vardir/server_data',
};

const exists = (...parts: string[]): boolean => fs.existsSync(path.join(...parts));

function readEntries(confdir: string): FileEntry[] {
  const file = path.join(confdir, 'puppet.conf');
  return fs.existsSync(file) ? parseSettingsFile(readSource(file)) : [];
}

export interface Whereabouts {
  /** By default that of the installed package. */
  readonly confdir: string | undefined;
  /** For a Puppet whose program is gone, or is not a package's. */
  readonly version: string | undefined;
}

export class Installation {
  readonly server: PuppetServer | undefined;
  /** Puppet's default, which is made from the machine's name. */
  certname = new Settings().get('certname');
  /** The folder with Puppet Server's `conf.d`. */
  private readonly serverConfdir: string;

  private constructor(
    readonly installed: InstalledPuppet & { readonly version: string },
    readonly confdir: string,
  ) {
    const beside = [path.join(confdir, 'puppetserver'), path.join(confdir, '../puppetserver')];
    this.serverConfdir = beside.find((folder) => exists(folder)) ?? beside[0]!;
    const server = (this.server = readPuppetServer(this.serverConfdir));
    // The package alone does not make a server: one that was never started has no CA.
    if (server.hasAuthority && !exists(this.settings('server').textOfAny('cacert'))) this.server = undefined;
  }

  static find({ confdir, version }: Whereabouts): Installation {
    const installed = installedPuppet() ?? { layout: LAYOUTS[0]!, version, implementation: 'puppet' };
    const folder = path.resolve(confdir ?? installed.layout.confdir);
    if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
      const tried = confdir ?? LAYOUTS.map((layout) => layout.confdir).join(' or ');
      throw problem('no-puppet', `Found no Puppet in ${tried}`, { hint: 'Name the folder that holds puppet.conf.' });
    }
    const known = version ?? installed.version;
    if (known === undefined) {
      throw problem('no-puppet', `Cannot tell which version of Puppet used ${folder}`, {
        hint: 'Give --puppet_version.',
      });
    }
    return new Installation({ ...installed, version: known }, folder);
  }

  get roles(): Role[] {
    return this.server ? ['server', 'agent', 'user'] : ['agent', 'user'];
  }

  /** The lines of `puppet.conf` that count for a role. */
  entries(role: Role): Map<string, FileEntry> {
    return entriesFor(readEntries((role === 'server' && this.server?.settings.confdir) || this.confdir), role);
  }

  /** All that is not left to a default which Puppet and we share. */
  assignments(role: Role): Map<string, Assignment> {
    const { layout, version } = this.installed;
    const entries = this.entries(role);
    const plain = (texts: Texts): [string, Assignment][] =>
      Object.entries(texts).map(([name, text]) => [name, { text }]);
    const usual = { ...layout.defaults, ...DEFAULTS, confdir: this.confdir, certname: this.certname, run_mode: role };
    const all = new Map([...plain({ ...usual, puppet_version: version }), ...entries]);
    if (role === 'server') {
      // Beside a packaged server, the one in [main] is the agent's.
      const section = entries.get('vardir')?.section;
      if (section === undefined || (section === 'main' && exists(this.serverConfdir, 'conf.d')))
        all.set('vardir', { text: layout.serverVardir });
      for (const [name, assignment] of plain(SERVER_DEFAULTS)) if (!all.has(name)) all.set(name, assignment);
      for (const [name, assignment] of plain(this.server?.settings ?? {})) all.set(name, assignment);
    }
    const settings = new Settings(all);
    const [hiera, oldCadir] = [`${settings.text('codedir')}/hiera.yaml`, `${settings.text('ssldir')}/ca`];
    const found = {
      hiera_config: exists(hiera) ? hiera : '$confdir/hiera.yaml',
      ...(role === 'server' && { cadir: exists(oldCadir) ? fs.realpathSync(oldCadir) : `${this.serverConfdir}/ca` }),
    };
    return new Map([...plain(found), ...all]);
  }

  settings(role: Role): Settings {
    return new Settings(this.assignments(role));
  }

  /** Where the server sends what it compiles, in the order to try. */
  puppetDbUrls(): string[] {
    const settings = this.settings('server');
    if (!settings.get('storeconfigs') && !settings.get('reports').includes('puppetdb')) return [];
    const file = path.join(settings.get('confdir'), 'puppetdb.conf');
    const listed = fs.existsSync(file) ? /^\s*server_urls\s*=(.*)/m.exec(readSource(file).text)?.[1] : undefined;
    return listed?.match(/[^\s,]+/g) ?? ['https://puppetdb:8081'];
  }
}
