/** The settings of Puppet 7 and 8 that are not among ours. Manifests may read them, and other settings refer to them. */
import type { VisibleSetting } from '@bunraku/compiler';
import type { Section } from '../settings-file.ts';

export interface PuppetSetting {
  /** Undefined for one that manifests are not shown. */
  readonly default: VisibleSetting | undefined;
  readonly since?: Readonly<Record<number, string>>;
  /** The sections whose commands would give another result than Puppet's, unless it has its default. */
  readonly stops?: readonly Section[];
  /** Other values that come to the same as the default. */
  readonly alike?: readonly string[];
  readonly instead?: string;
}

/** These have no bearing on a catalog, a change or who is let in. */
const WITHOUT_EFFECT: Readonly<Record<string, VisibleSetting | undefined>> = {
  allow_pson_serialization: false,
  always_retry_plugins: true,
  autoflush: true,
  binder_config: null,
  bucketdir: '$vardir/bucket',
  ca_name: 'Puppet CA: $certname',
  cadir: '$ssldir/ca',
  capub: '$cadir/ca_pub.pem',
  catalog_cache_terminus: null,
  client_datadir: '$vardir/client_data',
  clientyamldir: '$vardir/client_yaml',
  config_file_name: 'puppet.conf',
  config_version: undefined,
  default_schedules: true,
  deviceconfdir: '$confdir/devices',
  deviceconfig: '$confdir/device.conf',
  devicedir: '$vardir/devices',
  diff: 'diff',
  diff_args: '-u',
  digest_algorithm: 'sha256',
  disable_i18n: true,
  disable_warnings: [],
  document_all: false,
  environment_timeout: 0,
  fact_name_length_soft_limit: 2560,
  fact_value_length_soft_limit: 4096,
  filetimeout: 15,
  forge_authorization: undefined,
  group: 'puppet',
  hostcsr: '$requestdir/$certname.pem',
  hostpubkey: '$publickeydir/$certname.pem',
  http_debug: false,
  http_keepalive_timeout: 4,
  http_user_agent: undefined,
  ignoremissingtypes: false,
  ldapattrs: 'all',
  ldapbase: '',
  ldapclassattrs: 'puppetclass',
  ldapparentattr: 'parentnode',
  ldappassword: undefined,
  ldapport: 389,
  ldapserver: 'ldap',
  ldapssl: false,
  ldapstackedattrs: 'puppetvar',
  ldapstring: '(&(objectclass=puppetClient)(cn=%s))',
  ldaptls: false,
  ldapuser: '',
  localedest: '$vardir/locales',
  localesource: 'puppet:///locales',
  manage_internal_file_permissions: true,
  manifest: undefined,
  max_deprecations: 10,
  max_errors: 10,
  max_warnings: 10,
  merge_dependency_warnings: false,
  mkusers: false,
  module_groups: null,
  module_repository: 'https://forgeapi.puppet.com',
  module_working_dir: '$vardir/puppet-module',
  name: undefined,
  node_cache_terminus: null,
  passfile: '$privatedir/password',
  payload_soft_limit: 16777216,
  preferred_serialization_format: 'json',
  preview_outputdir: '$vardir/preview',
  priority: null,
  privatedir: '$ssldir/private',
  profile: false,
  publickeydir: '$ssldir/public_keys',
  puppet_trace: false,
  puppetdlog: '$logdir/puppetd.log',
  report_configured_environmentpath: true,
  report_include_system_store: false,
  reportdir: '$vardir/reports',
  requestdir: '$ssldir/certificate_requests',
  route_file: '$confdir/routes.yaml',
  serial: '$cadir/serial',
  settings_catalog: true,
  skip_logging_catalog_request_destination: false,
  srv_domain: null,
  ssl_client_header: 'HTTP_X_CLIENT_DN',
  ssl_client_verify_header: 'HTTP_X_CLIENT_VERIFY',
  ssl_lockfile: '$ssldir/ssl.lock',
  statefile: '$statedir/state.yaml',
  statettl: 2764800,
  static_catalogs: true,
  storeconfigs_backend: 'puppetdb',
  supported_checksum_types: ['sha256', 'sha384', 'sha512', 'sha224', 'md5'],
  syslogfacility: 'daemon',
  top_level_facts_soft_limit: 512,
  transactionstorefile: '$statedir/transactionstore.yaml',
  user: 'puppet',
  versioned_environment_dirs: false,
  write_catalog_summary: true,
};

const AGENT = ['agent'] as const;
const SERVER = ['server'] as const;
const APPLYING = ['agent', 'user'] as const;
const COMPILING = ['server', 'user'] as const;
const PEERS = ['agent', 'server'] as const;
const ALL = ['agent', 'server', 'user'] as const;

const inSsldir = (file: string): PuppetSetting => ({
  default: file,
  stops: PEERS,
  instead: 'Move the files to their usual places in ssldir.',
});

const inCadir = (name: string): PuppetSetting => ({
  default: `$cadir/${name}`,
  stops: SERVER,
  instead: "Move the files to their usual places in cadir, which is where 'ca import' looks.",
});

export const PUPPET_ONLY: Readonly<Record<string, PuppetSetting>> = {
  ...Object.fromEntries(Object.entries(WITHOUT_EFFECT).map(([name, value]) => [name, { default: value }])),
  exclude_unchanged_resources: { default: false, since: { 8: 'true' } },
  number_of_facts_soft_limit: { default: 2048, since: { 8: '10240' } },

  allow_duplicate_certs: { default: false, stops: SERVER, instead: "Free a name with 'bunraku ca clean'." },
  cacert: inCadir('ca_crt.pem'),
  cacrl: inCadir('ca_crl.pem'),
  cakey: inCadir('ca_key.pem'),
  catalog_terminus: { default: 'compiler', stops: ALL, alike: ['rest'] },
  cert_inventory: inCadir('inventory.txt'),
  certdir: inSsldir('$ssldir/certs'),
  ciphers: { default: undefined, stops: AGENT },
  code: { default: '', stops: COMPILING, instead: 'Put the code in a manifest.' },
  configprint: { default: '', stops: ALL, instead: "Use 'bunraku config print'." },
  csrdir: inCadir('requests'),
  data_binding_terminus: { default: 'hiera', stops: COMPILING },
  default_file_terminus: { default: 'rest', stops: AGENT },
  environment_data_provider: { default: null, stops: COMPILING, alike: ['none'], instead: 'Use a hiera.yaml.' },
  facts_terminus: { default: 'facter', stops: APPLYING, instead: 'Use external facts.' },
  freeze_main: { default: false, stops: COMPILING },
  genconfig: { default: false, stops: ALL, instead: "Use 'bunraku config print'." },
  genmanifest: { default: false, stops: ALL },
  hostcert: inSsldir('$certdir/$certname.pem'),
  hostcrl: inSsldir('$ssldir/crl.pem'),
  hostprivkey: inSsldir('$privatekeydir/$certname.pem'),
  http_extra_headers: { default: [], stops: AGENT },
  localcacert: inSsldir('$certdir/ca.pem'),
  location_trusted: { default: false, stops: AGENT },
  maximum_uid: { default: 4294967290, stops: APPLYING },
  named_curve: { default: 'prime256v1', stops: AGENT },
  node_name_fact: { default: '', stops: APPLYING, instead: "A node's name is its certname." },
  node_name_value: { default: '$certname', stops: APPLYING, instead: "A node's name is its certname." },
  plugindest: { default: '$libdir', stops: AGENT, instead: 'Set libdir.' },
  pluginfactsource: { default: 'puppet:///pluginfacts', stops: AGENT },
  pluginsignore: { default: '.svn CVS .git .hg', stops: AGENT },
  pluginsource: { default: 'puppet:///plugins', stops: AGENT },
  privatekeydir: inSsldir('$ssldir/private_keys'),
  rich_data: { default: true, stops: ALL },
  signeddir: inCadir('signed'),
  sourceaddress: { default: null, stops: AGENT },
  ssl_trust_store: { default: null, stops: APPLYING, instead: "Add the certificates to the system's." },
  tasks: { default: false, stops: COMPILING },
  use_srv_records: { default: false, stops: AGENT, instead: 'Name the servers in server_list.' },
};

export const findPuppetSetting = (name: string): PuppetSetting | undefined =>
  Object.hasOwn(PUPPET_ONLY, name) ? PUPPET_ONLY[name] : undefined;
