// The types that come with Puppet's packages and have a provider of ours in Ruby.
import { defineSchema, foreign, parameter, property } from './define.ts';

export const mount = defineSchema('mount', {
  doc: 'A file system: its line in `/etc/fstab`, and whether it is mounted. A change or a refresh remounts it.',
  attributes: {
    name: parameter('The mount point.'),
    ensure: property('`mounted`, `unmounted`, `defined` (or `present`: only in the table) or `absent`.'),
    device: property('What is mounted: a device, `LABEL=…`, `UUID=…` or a remote path.'),
    blockdevice: foreign('property', 'Solaris'),
    fstype: property('The type of the file system.'),
    options: property('The mount options, as one string; `defaults` for a new line.'),
    pass: property('The pass in which it is checked; 0 by default.'),
    atboot: foreign('property', 'Solaris'),
    dump: property('Whether it is dumped; 0 by default.'),
    target: property('The table; `/etc/fstab` by default.'),
    remounts: parameter('`false` unmounts and mounts it, where `-o remount` would not do.'),
    provider: parameter('`parsed`.'),
  },
});

const YUM_SETTINGS =
  `mirrorlist baseurl enabled gpgcheck payload_gpgcheck repo_gpgcheck gpgkey mirrorlist_expire include
  exclude gpgcakey includepkgs enablegroups module_hotfixes failovermethod keepalive retries http_caching timeout
  metadata_expire protect priority minrate throttle bandwidth cost proxy proxy_username proxy_password s3_enabled
  sslcacert sslverify sslclientcert sslclientkey metalink skip_if_unavailable assumeyes deltarpm_percentage
  deltarpm_metadata_percentage username password countme`.split(/\s+/);

export const yumrepo = defineSchema('yumrepo', {
  doc: 'A repository of dnf or yum. A setting that is `absent` is taken out of the file.',
  attributes: {
    name: parameter("The repository's id."),
    ensure: property('`present` or `absent`.'),
    descr: property('Its description, which the file calls `name`.'),
    ...Object.fromEntries(YUM_SETTINGS.map((name) => [name, property('As in yum.conf(5).')])),
    target: parameter('The file to keep it in; by default the one that has it, or else `NAME.repo`.'),
    provider: parameter('`inifile`.'),
  },
});

export const augeas = defineSchema('augeas', {
  doc: "Changes to configuration files, made through Augeas. It needs Ruby's binding, `ruby-augeas`.",
  attributes: {
    name: parameter('Any name.'),
    returns: property('Not to be set.'),
    context: parameter('What relative paths start from; `/files` and `incl` by default.'),
    onlyif: parameter('A `get`, `match` or `values` test that must hold.'),
    changes: parameter(
      'Lines of `set`, `setm`, `rm`, `clear`, `clearm`, `touch`, `ins`, `mv`, `rename`, `defvar` and `defnode`.',
    ),
    root: parameter('The folder that stands for `/`.'),
    load_path: parameter("More folders of lenses, besides modules' `lib/augeas/lenses`."),
    force: parameter('Whether it counts as a change even when no file would differ.'),
    type_check: parameter('Whether Augeas checks the lenses.'),
    lens: parameter('The one lens to use, with `incl`.'),
    incl: parameter('The one file to load, with `lens`.'),
    show_diff: parameter('Whether the change is logged, when the setting `show_diff` is on too.'),
    provider: parameter('`augeas`.'),
  },
});

export const selboolean = defineSchema('selboolean', {
  doc: 'A boolean of the SELinux policy.',
  attributes: {
    name: parameter("The boolean's name."),
    value: property('`on` (or `true`) or `off` (or `false`).'),
    persistent: parameter('Whether a change outlasts a reboot.'),
    provider: parameter('`getsetsebool`.'),
  },
});

export const selmodule = defineSchema('selmodule', {
  doc: 'A module of the SELinux policy.',
  attributes: {
    name: parameter("The module's name."),
    ensure: property('`present` or `absent`.'),
    syncversion: property('Whether it is loaded again when the file has another version.'),
    selmoduledir: parameter('The folder that has `NAME.pp`; `/usr/share/selinux/targeted` by default.'),
    selmodulepath: parameter('The file, if it is elsewhere.'),
    provider: parameter('`semodule`.'),
  },
});
