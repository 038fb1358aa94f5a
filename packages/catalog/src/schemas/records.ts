// Types whose resources are the records of a system file.
import type { Autorequire } from '../resource-schema.ts';
import { defineSchema, parameter, property, textsOf } from './define.ts';

const ensure = property('`present` or `absent`.');

const followsItsUser: Autorequire = (resource, catalog) =>
  textsOf(resource, 'user').map((name) => catalog.find('user', name));

export const host = defineSchema('host', {
  doc: 'An entry of the hosts file.',
  attributes: {
    name: parameter('The host name.'),
    ensure,
    ip: property('The IPv4 or IPv6 address.'),
    host_aliases: property('Other names for the host.'),
    comment: property('A comment at the end of the line.'),
    target: property('The file; `/etc/hosts` by default.'),
    provider: parameter('`parsed`.'),
  },
});

export const cron = defineSchema('cron', {
  doc: "A job in a user's crontab. A time field that is left out is `*` in a new job and is kept in an existing one.",
  attributes: {
    name: parameter('The name, kept in a comment above the job.'),
    ensure,
    command: property('The command.'),
    special: property('A named time, such as `reboot` or `daily`, in place of the time fields.'),
    minute: property('0 to 59, a range, a step, or a list of these.'),
    hour: property('0 to 23, likewise.'),
    weekday: property('0 to 7 or a name, likewise.'),
    month: property('1 to 12 or a name, likewise.'),
    monthday: property('1 to 31, likewise.'),
    environment: property('Settings such as `PATH=/bin`, written above the job.'),
    user: property("Whose crontab holds the job; by default the agent's user."),
    target: property('The crontab, named by its user. Use `user` instead.'),
    provider: parameter('`crontab`.'),
  },
  autorequire: followsItsUser,
});

export const sshAuthorizedKey = defineSchema('ssh_authorized_key', {
  doc: 'A public key that may log in as a user.',
  attributes: {
    name: parameter("The key's comment, which identifies it in the file."),
    ensure,
    type: property("The key's algorithm, such as `ssh-ed25519`."),
    key: property('The key in base 64, without algorithm or comment.'),
    user: property('The user who owns the file.'),
    target: property("The file; the user's `~/.ssh/authorized_keys` by default."),
    options: property('Restrictions such as `no-pty`, one to an element.'),
    drop_privileges: parameter('Whether the file is written as the user; `true` by default.'),
    provider: parameter('`parsed`.'),
  },
  autorequire: followsItsUser,
});

export const sshkey = defineSchema('sshkey', {
  doc: "A host's public key in a known-hosts file. The title is `NAME` or `NAME@TYPE`.",
  namevars: ['type', 'name'],
  parseTitle: (title) => {
    const at = title.indexOf('@');
    if (at < 0) return title === '' ? undefined : new Map([['name', title]]);
    return new Map([
      ['name', title.slice(0, at)],
      ['type', title.slice(at + 1)],
    ]);
  },
  attributes: {
    type: parameter("The key's algorithm, such as `ssh-ed25519`."),
    name: parameter('The host name.'),
    ensure,
    key: property('The key in base 64.'),
    host_aliases: property('Other names and addresses of the host.'),
    target: property('The file; `/etc/ssh/ssh_known_hosts` by default.'),
    provider: parameter('`parsed`.'),
  },
});

export const mailalias = defineSchema('mailalias', {
  doc: 'An entry of the mail aliases file.',
  attributes: {
    name: parameter('The alias.'),
    ensure,
    recipient: property('Where mail goes.'),
    file: property('A file that lists the recipients, in place of `recipient`.'),
    target: property('The file; `/etc/aliases` by default.'),
    provider: parameter('`aliases`.'),
  },
});
