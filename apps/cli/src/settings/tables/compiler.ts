import { duration, declareSwitch, flag, location, oneOf, optional, searchPath, text } from '../declare.ts';

export const COMPILER = {
  codedir: location('$confdir/code', 'The folder for environments and shared modules.'),
  environment: { ...text('production', "The environment to use. A classifier's choice wins."), placeholder: 'NAME' },
  environmentpath: searchPath('$codedir/environments', 'The folders that hold environments.'),
  basemodulepath: searchPath('$codedir/modules', 'Folders of modules that every environment shares.'),
  vendormoduledir: optional(
    location,
    'A folder of modules that is searched after all the others, and not sent to agents.',
  ),
  modulepath: optional(searchPath, "Folders of modules that replace the environment's own module path."),
  default_manifest: {
    ...text('./manifests', 'The site manifest of an environment that names none. A relative path starts at its root.'),
    placeholder: 'PATH',
  },
  disable_per_environment_manifest: flag(false, 'Give every environment default_manifest, which must be absolute.'),
  trusted_external_command: optional(
    location,
    "An executable, or a folder of them, that is given the node's name and prints the JSON of $trusted['external'].",
  ),
  trusted_oid_mapping_file: location(
    '$confdir/custom_trusted_oid_mapping.yaml',
    "The site's own names for certificate extensions.",
  ),
  hiera_config: optional(location, "The configuration of Hiera's global layer.", '$confdir/hiera.yaml'),
  strict: { ...oneOf(['off', 'warning', 'error'], 'warning', 'What doubtful code leads to.'), since: { 8: 'error' } },
  strict_variables: { ...flag(false, 'Make reading an unknown variable an error.'), since: { 8: 'true' } },
  include_legacy_facts: { ...flag(true, 'Keep flat facts such as osfamily.'), since: { 8: 'false' } },
  realize_own_exports: flag(false, "Let a plain <| |> collector realize the node's own exports, as Puppet does."),
  storeconfigs: optional(
    declareSwitch,
    'Set to false, it keeps <<| |>> from collecting, as in Puppet. Unset, exports work.',
  ),
  compile_timeout: duration('5m', 'How long one compile may take; 0 for no limit.'),
};

export const CLASSIFIER = {
  enc: {
    ...optional(text, 'The classifier: a YAML or JSON file, an executable, or an HTTP(S) URL.'),
    placeholder: 'SOURCE',
    secret: true,
  },
  external_nodes: {
    ...text('none', "A command that is given the node's name and prints its classification. enc wins over it."),
    placeholder: 'COMMAND',
  },
  node_terminus: oneOf(['exec', 'plain'], 'exec', 'With plain, external_nodes is not asked.'),
  enc_timeout: duration('90s', 'How long a classifier or trusted_external_command may take to answer; 0 for no limit.'),
};

export const STORE = {
  database: {
    ...text('$vardir/store.sqlite3', 'The store: the path of an SQLite file, or a postgres:// URL.'),
    placeholder: 'URL',
    secret: true,
  },
  node_ttl: duration('0', 'A node that is silent for this long is deactivated and its exports withdrawn; 0 for never.'),
  stale_after: duration('2h', 'A node that has not reported for this long is shown as stale.'),
  report_ttl: duration('14d', "How long reports are kept; 0 for ever. A node's latest report always stays."),
};
