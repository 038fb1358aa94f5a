import fs from 'node:fs';
import { problem, type Value } from '@bunraku/values';
import { isExecutable } from '../../system/command.ts';
import { attributesOf, creation, removal } from '../changes.ts';
import { whyMissing } from '../needs-command.ts';
import {
  IN_SYNC,
  type Attributes,
  type Change,
  type Generated,
  type Plan,
  type Provider,
  type ProviderContext,
  type Undo,
} from '../provider.ts';
import { keyNamesIn } from '../records/ssh-authorized-key.ts';
import { localGroups, localUsers, type User } from '../../system/accounts.ts';
import { groupNamed, shadowOf, userNamed } from '../../system/named-accounts.ts';
import { editsFiles, toolsOf } from './tools.ts';
import { userSpecOf, type UserFields, type UserSpec } from './user-spec.ts';

const ORDER = [
  'home',
  'uid',
  'gid',
  'comment',
  'shell',
  'password',
  'password_min_age',
  'password_max_age',
  'password_warn_days',
  'groups',
  'expiry',
] as const;

const listed = (names: Iterable<string>): string => [...new Set(names)].sort().join();

const localGroupsOf = (user: string): string[] =>
  localGroups().flatMap(({ name, members }) => (members.includes(user) ? [name] : []));

async function currentFields({ name, ...entry }: User, withShadow: boolean): Promise<UserFields> {
  const shadow = withShadow ? await shadowOf(name) : undefined;
  return {
    ...entry,
    password: shadow?.password,
    password_min_age: shadow?.minimumAge,
    password_max_age: shadow?.maximumAge,
    password_warn_days: shadow?.warningDays,
    groups: listed(localGroupsOf(name)),
    expiry: shadow?.expiry,
  };
}

/** The current gid if it is among those wanted; a name that no group has is left for the tool to refuse. */
function wantedGid({ primaryGroups }: UserSpec, current: number | undefined): UserFields['gid'] {
  const gids: number[] = [];
  for (const group of primaryGroups) {
    const gid = /^\d+$/.test(group) ? Number(group) : groupNamed(group)?.gid;
    if (gid !== undefined) gids.push(gid);
  }
  return gids.find((gid) => gid === current) ?? gids[0] ?? primaryGroups[0];
}

/** Leaves out the groups of a directory service that already have the user, as the local files cannot hold those. */
function wantedGroups({ name, groups, onlyTheseGroups, localOnly }: UserSpec): string | undefined {
  if (!groups) return undefined;
  const local = localGroupsOf(name);
  const wanted = onlyTheseGroups ? [] : [...local];
  for (const group of groups) {
    if (local.includes(group) || !groupNamed(group, localOnly)?.members.includes(name)) wanted.push(group);
  }
  return listed(wanted);
}

function asAttributes(fields: UserFields, others: Readonly<Record<string, Value | undefined>>): Attributes {
  return attributesOf({ ...others, ...fields, groups: fields.groups?.split(',').filter(Boolean) });
}

const identityOf = (spec: UserSpec): Record<string, Value | undefined> => ({
  name: spec.name,
  provider: spec.provider,
  forcelocal: spec.localOnly,
  allowdupe: spec.allowDuplicate,
  membership: 'inclusive',
});

async function undoOfRemoval(spec: UserSpec, user: User): Promise<Undo[]> {
  const undo: Undo[] = [];
  if (spec.managesHome) undo.push({ kind: 'irreversible', reason: `userdel removed ${user.home} and the mail spool` });
  const fields = await currentFields(user, true);
  // userdel also takes away a group of the user's own name, which useradd makes again when given no other.
  const ownGroup = groupNamed(user.name, true)?.gid === user.gid;
  const before = asAttributes(fields, { ...identityOf(spec), ensure: 'present' });
  undo.push({ kind: 'resource', before, after: attributesOf({ ...identityOf(spec), ensure: 'absent' }) });
  if (ownGroup) {
    const name = user.name;
    const group = attributesOf({
      name,
      provider: spec.provider === 'files' ? 'files' : undefined,
      ensure: 'present',
      gid: user.gid,
    });
    undo.push({ kind: 'resource', type: 'group', before: group, after: attributesOf({ name, ensure: 'absent' }) });
  }
  return undo;
}

function undoOfCreation(spec: UserSpec, wanted: UserFields): Undo[] {
  // Rollback never deletes a home directory: by then it may hold someone's work.
  const madeHome = spec.managesHome && !(wanted.home !== undefined && fs.existsSync(wanted.home));
  const kept: Undo[] = madeHome ? [{ kind: 'irreversible', reason: 'the new home directory is kept' }] : [];
  const before = attributesOf({ ...identityOf(spec), ensure: 'absent' });
  const after = attributesOf({ ...identityOf(spec), ensure: 'present', uid: wanted.uid });
  return [...kept, { kind: 'resource', before, after }];
}

async function write(action: 'addUser' | 'modifyUser', spec: UserSpec, fields: UserFields): Promise<void> {
  const { shell } = fields;
  if (shell && !isExecutable(shell)) throw problem('bad-shell', `Shell ${shell} must exist and be executable`);
  await toolsOf(spec.provider)[action](spec, fields);
}

async function plan(spec: UserSpec): Promise<Plan> {
  const user = userNamed(spec.name, spec.localOnly);
  if (spec.ensure === undefined) return IN_SYNC;
  if (spec.ensure === 'absent') {
    return user
      ? { changes: [removal(() => toolsOf(spec.provider).deleteUser(spec))], undo: () => undoOfRemoval(spec, user) }
      : IN_SYNC;
  }
  const wanted = { ...spec.fields, gid: wantedGid(spec, user?.gid), groups: wantedGroups(spec) };
  if (!user)
    return { changes: [creation(() => write('addUser', spec, wanted))], undo: () => undoOfCreation(spec, wanted) };

  const managed = ORDER.filter((field) => wanted[field] !== undefined);
  const current = await currentFields(
    user,
    managed.some((field) => /^password|expiry/.test(field)),
  );
  const differing = managed.filter(
    (field) => !(spec.acceptable[field] ?? [wanted[field]]).some((value) => value === current[field]),
  );
  const changes = differing.map((field): Change => ({
    property: field,
    before: current[field] ?? 'absent',
    after: wanted[field] ?? 'absent',
    sensitive: field === 'password',
    apply: () => write('modifyUser', spec, { [field]: wanted[field] }),
  }));
  const part = (fields: UserFields): Attributes =>
    asAttributes(Object.fromEntries(differing.map((field) => [field, fields[field]])), identityOf(spec));
  return {
    changes,
    undo: () => [{ kind: 'resource', before: part(current), after: part(wanted) }],
    wanted: () => attributesOf({ ...wanted, password: undefined, ensure: 'present' }),
  };
}

function unmanagedKeys(spec: UserSpec, { resources }: ProviderContext): Generated[] {
  if (spec.purgedKeyFiles.length === 0) return [];
  const home = spec.fields.home ?? userNamed(spec.name, spec.localOnly)?.home;
  return spec.purgedKeyFiles.flatMap((file) => {
    if (file.startsWith('~') && home === undefined) return [];
    const target = file.replace(/^~/, () => home ?? '');
    const parameters = attributesOf({ ensure: 'absent', user: spec.name, target });
    return keyNamesIn(target)
      .filter((name) => !resources.find('ssh_authorized_key', name))
      .map((title) => ({ type: 'ssh_authorized_key', title, parameters, purging: true }));
  });
}

async function stateOf(user: User | undefined): Promise<Attributes> {
  if (!user) return attributesOf({ ensure: 'absent' });
  return asAttributes(
    { ...(await currentFields(user, process.geteuid!() === 0)), password: undefined },
    { ensure: 'present' },
  );
}

export const userProvider = (context: ProviderContext): Provider<UserSpec> => ({
  naming: { provider: ({ provider }) => (editsFiles(provider) ? 'files' : 'useradd') },
  readiness: { unsuitable: ({ provider }) => (editsFiles(provider) ? undefined : whyMissing('useradd')) },
  validate: (resource) => userSpecOf(resource, context.log),
  plan,
  generation: {
    generate: (spec) => unmanagedKeys(spec, context),
    // The keys of a user who is leaving must go while there is still a user to remove them as.
    depthFirst: (spec) => spec.ensure === 'absent',
  },
  survey: {
    read: async ({ name, localOnly }) => stateOf(userNamed(name, localOnly)),
    instances: async () => {
      const instances = [];
      for (const user of localUsers()) instances.push({ title: user.name, parameters: await stateOf(user) });
      return instances;
    },
  },
});
