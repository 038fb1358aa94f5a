import { LOG_LEVELS } from '@bunraku/values';
import { flag, location, oneOf, optional, puppetVersion, text } from '../declare.ts';
import { installedPuppet } from '../installed-puppet.ts';
import { folderFor, HOST_NAME } from '../machine-defaults.ts';

export const GENERAL = {
  confdir: location(
    folderFor('/etc/bunraku', 'XDG_CONFIG_HOME', '.config'),
    'The folder that holds bunraku.conf or puppet.conf.',
  ),
  config: optional(location, 'A settings file to read in place of the one in confdir.'),
  vardir: location(folderFor('/var/lib/bunraku', 'XDG_STATE_HOME', '.local/state'), 'The folder for state and caches.'),
  ssldir: location('$confdir/ssl', "The folder for keys and certificates, in Puppet's layout."),
  rundir: location('$vardir/run', 'The folder for process ID files.'),
  logdir: location('$vardir/log', 'The folder that a relative logdest is in.'),
  certname: { ...text(HOST_NAME, "This machine's name in its certificate and to the server."), placeholder: 'NAME' },
  puppet_version: puppetVersion(
    '7.34.0',
    'The version of Puppet to behave as, defaults included, and to tell modules and peers. Unset, a newer node is told its own.',
  ),
  puppet_implementation: oneOf(
    ['puppet', 'openvox'],
    { description: 'the one that is installed', compute: () => installedPuppet()?.implementation ?? 'puppet' },
    'What $serverimplementation says. With openvox there is also the fact implementation.',
  ),
  puppet_confdir: optional(location, "What manifests and modules read as confdir, if that is to stay Puppet's."),
  puppet_ssldir: optional(location, 'The same for ssldir.'),
  path: {
    ...text('none', "The PATH of the commands that are run; 'none' keeps the one inherited."),
    placeholder: 'DIR:DIR',
  },
  log_level: oneOf(LOG_LEVELS, 'notice', 'The least severe messages that are shown.'),
  logdest: { ...text('console', "Where messages go: 'console', or a file to append to."), placeholder: 'FILE' },
  verbose: flag(false, 'Also show informational messages.'),
  debug: flag(false, 'Show every message.'),
  trace: flag(false, 'Show the stack trace of an internal fault.'),
  color: oneOf(
    ['ansi', 'true', 'false'],
    'ansi',
    'Whether a terminal gets colour. Pipes never do, nor does anything while NO_COLOR is set.',
  ),
};
