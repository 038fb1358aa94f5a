import { defineSchema, foreign, parameter, property, textsOf } from './define.ts';

export const packageSchema = defineSchema('package', {
  doc: 'A software package.',
  namevars: ['name', 'provider', 'command'],
  attributes: {
    name: parameter("The package's name, as its package manager knows it."),
    provider: parameter(
      '`apt`, `dpkg`, `dnf`, `yum`, `rpm`, `zypper`, `apk`, `gem`, `puppet_gem`, `pip`, `pip3`, or one written in Ruby.',
    ),
    command: parameter('The package manager to run, for providers such as `gem` and `pip`.'),
    ensure: property('`installed` (the default), `present`, `latest`, `absent`, `purged`, a version or a range.'),
    package_settings: foreign('property', 'providers that have settings of their own'),
    flavor: foreign('property', 'OpenBSD and `dnfmodule`'),
    mark: property('`hold` keeps apt and dpkg from changing the package; `none` lets them.'),
    source: parameter('The package file or URL to install from.'),
    instance: foreign('parameter', 'Solaris'),
    status: foreign('parameter', 'reports of Solaris providers'),
    adminfile: foreign('parameter', 'Solaris'),
    responsefile: parameter('A file of debconf answers, loaded before apt installs.'),
    configfiles: parameter('Whether apt should `keep` (the default) or `replace` changed configuration files.'),
    category: foreign('parameter', 'Portage'),
    platform: foreign('parameter', 'reports of Solaris providers'),
    root: foreign('parameter', 'reports of Solaris providers'),
    vendor: foreign('parameter', 'reports of Solaris providers'),
    description: foreign('parameter', 'reports of Solaris providers'),
    allowcdrom: parameter('Whether apt may run although `sources.list` names a CD-ROM.'),
    enable_only: foreign('parameter', '`dnfmodule`'),
    install_only: parameter('Whether rpm keeps several versions side by side, as it does for kernels.'),
    environment: parameter('Variables, each as `NAME=VALUE`, for the commands that install and remove.'),
    install_options: parameter('More arguments for installing: strings, or hashes that become `key=value`.'),
    uninstall_options: parameter('More arguments for removing, in the same form.'),
    allow_virtual: parameter('Whether a package that provides the name will do.'),
    reinstall_on_refresh: parameter('Whether a refresh installs the package again. No native provider does.'),
  },
  autorequire: (resource, catalog) =>
    ['responsefile', 'adminfile', 'source']
      .flatMap((attribute) => textsOf(resource, attribute))
      .map((path) => catalog.find('file', path)),
});

export const service = defineSchema('service', {
  doc: 'A daemon: whether it runs, and whether it starts at boot. A refresh restarts it if it is running.',
  attributes: {
    name: parameter("The service's name."),
    ensure: property('`running` (or `true`) or `stopped` (or `false`).'),
    enable: property('Whether it starts at boot: `true`, `false` or `mask`.'),
    logonaccount: foreign('property', 'Windows'),
    flags: foreign('property', 'OpenBSD'),
    logonpassword: foreign('parameter', 'Windows'),
    binary: parameter('The daemon, which the `base` provider runs when there is no `start`.'),
    hasstatus: parameter('Whether an init script can report status. systemd is always asked.'),
    path: parameter('Where providers of init scripts look for them.'),
    pattern: parameter('What the `base` provider looks for in the process table; `binary` or the name by default.'),
    restart: parameter('A command that restarts the service.'),
    start: parameter('A command that starts it.'),
    status: parameter('A command that exits 0 when it is running.'),
    stop: parameter('A command that stops it.'),
    control: foreign('parameter', 'HP-UX'),
    hasrestart: parameter('Whether an init script can restart. systemd is always asked to.'),
    manifest: foreign('parameter', 'Solaris'),
    timeout: foreign('parameter', 'Windows and Solaris'),
    provider: parameter('`systemd`, `openrc`, `debian` (or `init`), `base`, or one written in Ruby.'),
  },
});
