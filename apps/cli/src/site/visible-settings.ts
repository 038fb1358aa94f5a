import type { CompilerSettings } from '@bunraku/compiler';
import type { Settings } from '../settings/settings.ts';
import { SETTING_NAMES, SETTINGS } from '../settings/tables/index.ts';

/** Settings of Puppet's that have no effect here, but that manifests read. Each has Puppet's default. */
const PUPPET_ONLY: Readonly<Record<string, string | number | boolean>> = {
  certdir: '$ssldir/certs',
  privatedir: '$ssldir/private',
  privatekeydir: '$ssldir/private_keys',
  publickeydir: '$ssldir/public_keys',
  requestdir: '$ssldir/certificate_requests',
  hostcert: '$certdir/$certname.pem',
  hostcrl: '$ssldir/crl.pem',
  hostcsr: '$requestdir/$certname.pem',
  hostprivkey: '$privatekeydir/$certname.pem',
  hostpubkey: '$publickeydir/$certname.pem',
  localcacert: '$certdir/ca.pem',
  ca_name: 'Puppet CA: $certname',
  bucketdir: '$vardir/bucket',
  client_datadir: '$vardir/client_data',
  clientyamldir: '$vardir/client_yaml',
  plugindest: '$libdir',
  reportdir: '$vardir/reports',
  route_file: '$confdir/routes.yaml',
  server_datadir: '$vardir/server_data',
  statefile: '$statedir/state.yaml',
  trusted_oid_mapping_file: '$confdir/custom_trusted_oid_mapping.yaml',
  yamldir: '$vardir/yaml',
  config_file_name: 'puppet.conf',
  default_manifest: './manifests',
  diff: 'diff',
  diff_args: '-u',
  digest_algorithm: 'sha256',
  group: 'puppet',
  masterport: 8140,
  module_repository: 'https://forgeapi.puppet.com',
  node_name_value: '$certname',
  reports: 'store',
  rich_data: true,
  static_catalogs: true,
  storeconfigs_backend: 'puppetdb',
  tasks: false,
  user: 'puppet',
};

/** What manifests read as `$settings::name`. As in Puppet, a list is the text that it was written as. */
export function visibleSettings(settings: Settings): CompilerSettings['visible'] {
  const own = SETTING_NAMES.filter((name) => !SETTINGS[name].secret).map((name) => {
    const value = settings.get(name);
    if (typeof value === 'object' || value === Infinity) return [name, settings.text(name)] as const;
    return [name, value ?? null] as const;
  });
  const foreign = Array.from(settings.textsOfOtherKeys(PUPPET_ONLY), ([name, text]) => {
    const kind = typeof PUPPET_ONLY[name];
    return [name, kind === 'number' ? Number(text) : kind === 'boolean' ? text === 'true' : text] as const;
  });
  return Object.fromEntries([...own, ...foreign]);
}
