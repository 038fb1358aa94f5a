import { flatten, isInteger, type Value } from '@bunraku/values';
import type { CatalogResource } from '../catalog.ts';
import type { CatalogLookup } from '../resource-schema.ts';
import { defineSchema, foreign, isAccountName, isText, parameter, property, textsOf } from './define.ts';

const asText = (value: Value | undefined): string | undefined =>
  isText(value) || isInteger(value) ? String(value) : undefined;

function managedGroup(gid: Value, catalog: CatalogLookup): CatalogResource | undefined {
  const text = asText(gid);
  if (text === undefined) return undefined;
  if (isAccountName(text)) return catalog.find('group', text);
  return catalog.ofType('group').find((it) => Number(asText(it.parameters.get('gid'))) === Number(text));
}

export const user = defineSchema('user', {
  doc: 'A user account.',
  attributes: {
    name: parameter('The login name.'),
    ensure: property('`present` or `absent`.'),
    home: property('The home directory.'),
    uid: property('The numeric id.'),
    gid: property('The primary group, by name or number.'),
    comment: property("The description, usually the person's name."),
    shell: property('The login shell.'),
    password: property('The password, already hashed. It is never logged.'),
    password_min_age: property('Days before the password may be changed.'),
    password_max_age: property('Days before the password must be changed.'),
    password_warn_days: property('Days of warning before the password expires.'),
    groups: property('The supplementary groups, by name.'),
    expiry: property('The day the account expires, as `YYYY-MM-DD`, or `absent`.'),
    roles: foreign('property', 'Solaris'),
    auths: foreign('property', 'Solaris'),
    profiles: foreign('property', 'Solaris'),
    keys: foreign('property', 'Solaris'),
    project: foreign('property', 'Solaris'),
    attributes: foreign('property', 'AIX'),
    salt: foreign('property', 'macOS'),
    iterations: foreign('property', 'macOS'),
    loginclass: foreign('property', 'OpenBSD'),
    membership: parameter('Whether `groups` is the `minimum` (the default) or the whole, `inclusive`, list.'),
    system: parameter('Whether a new user takes an id from the system range.'),
    allowdupe: parameter('Whether the uid may belong to another user too.'),
    managehome: parameter('Whether the home directory is created and removed with the user.'),
    role_membership: foreign('parameter', 'Solaris'),
    auth_membership: foreign('parameter', 'Solaris'),
    profile_membership: foreign('parameter', 'Solaris'),
    key_membership: foreign('parameter', 'Solaris'),
    ia_load_module: foreign('parameter', 'AIX'),
    attribute_membership: foreign('parameter', 'AIX'),
    forcelocal: parameter('Whether only the local files count, and no directory service.'),
    purge_ssh_keys: parameter('Remove unmanaged keys from `~/.ssh/authorized_keys` (`true`) or from these files.'),
    provider: parameter('`useradd`, `files`, or one written in Ruby.'),
  },
  autorequire: (resource, catalog) => [
    ...flatten(resource.parameters.get('gid') ?? null).map((gid) => managedGroup(gid, catalog)),
    ...textsOf(resource, 'groups').map((name) => catalog.find('group', name)),
    ...textsOf(resource, 'roles').map((name) => catalog.find('user', name)),
  ],
});

export const group = defineSchema('group', {
  doc: 'A group of users.',
  attributes: {
    name: parameter("The group's name."),
    ensure: property('`present` or `absent`.'),
    gid: property('The numeric id.'),
    members: property('The users in the group.'),
    attributes: foreign('property', 'AIX'),
    auth_membership: parameter('Whether `members` is the whole list, so that other users are taken out.'),
    allowdupe: parameter('Whether the gid may belong to another group too.'),
    ia_load_module: foreign('parameter', 'AIX'),
    attribute_membership: foreign('parameter', 'AIX'),
    system: parameter('Whether a new group takes an id from the system range.'),
    forcelocal: parameter('Whether only the local files count, and no directory service.'),
    provider: parameter('`groupadd`, `files`, or one written in Ruby.'),
  },
});
