// Changes accounts in the system's files, as the shadow suite would. BusyBox has no tool that changes an account.
import fs from 'node:fs';
import { problem } from '@bunraku/values';
import { groupId, localGroups, localUsers, type User } from '../../system/accounts.ts';
import { runChecked } from '../../system/command.ts';
import { groupNamed, userNamed } from '../../system/named-accounts.ts';
import { deleteRows, editTable, setColumns } from './account-files.ts';
import type { AccountTools, GroupRequest } from './tools.ts';
import type { UserFields, UserSpec } from './user-spec.ts';

/** Alpine's ranges. */
const IDS = { system: [100, 999], ordinary: [1000, 60_000] } as const;
const DAY_MS = 86_400_000;
const KEPT = undefined;

const today = (): number => Math.floor(Date.now() / DAY_MS);
const refusal = (message: string): Error => problem('account-refused', message);

function checkName(name: string): void {
  if (!/^[\w.][\w.@-]*\$?$/.test(name) || /^\.\.?$/.test(name))
    throw refusal(`'${name}' is not a valid name for an account`);
}

/** The one wanted, or the next after the highest in use, so that a removed account's files get no new owner. */
function chooseId(
  wanted: number | undefined,
  used: readonly number[],
  { system, allowDuplicate }: Omit<GroupRequest, 'gid'>,
): number {
  if (wanted !== undefined && (wanted < 0 || (used.includes(wanted) && !allowDuplicate)))
    throw refusal(`The id ${wanted} is not free`);
  const [low, high] = IDS[system ? 'system' : 'ordinary'];
  let id = wanted ?? Math.max(low - 1, ...used.filter((one) => one <= high)) + 1;
  if (wanted !== undefined || id <= high) return id;
  for (id = low; id <= high; id++) if (!used.includes(id)) return id;
  throw refusal(`No id from ${low} to ${high} is free`);
}

function gidOf(group: number | string): number {
  const gid = groupId(String(group));
  if (!localGroups().some((known) => known.gid === gid)) throw refusal(`The group '${group}' does not exist`);
  return gid!;
}

function localUser(name: string): User {
  const user = userNamed(name, true);
  if (!user) throw refusal(`The user '${name}' is not in /etc/passwd`);
  return user;
}

async function addGroup(group: GroupRequest): Promise<void> {
  const { name } = group;
  checkName(name);
  const gid = chooseId(
    group.gid,
    localGroups().map((known) => known.gid),
    group,
  );
  await setColumns('gshadow', name, [], [name, '!', '', '']);
  await setColumns('group', name, [], [name, 'x', String(gid), '']);
}

async function joinOnly(user: string, groups: readonly string[]): Promise<void> {
  for (const table of ['gshadow', 'group'] as const) {
    await editTable(table, (rows) =>
      rows.map((row) => {
        const members = row[3]?.split(',').filter(Boolean);
        if (!members || members.includes(user) === groups.includes(row[0]!)) return row;
        return row.with(
          3,
          (members.includes(user) ? members.filter((one) => one !== user) : [...members, user]).join(),
        );
      }),
    );
  }
}

async function setShadow(name: string, fields: UserFields): Promise<void> {
  const { password, password_min_age, password_max_age, password_warn_days, expiry } = fields;
  const days = [password_min_age, password_max_age, password_warn_days].map((age) => (age === -1 ? '' : age));
  const expires = expiry === undefined ? KEPT : expiry === 'absent' ? '' : Date.parse(expiry) / DAY_MS;
  if (Number.isNaN(expires)) throw refusal(`${expiry} is not a date`);
  const columns = [KEPT, password, password === undefined ? KEPT : today(), ...days, KEPT, expires];
  await setColumns('shadow', name, columns, [name, '!', String(today()), '0', '99999', '7', '', '', '']);
}

const groupsIn = ({ groups }: UserFields): string[] | undefined => groups?.split(',').filter(Boolean);

async function addUser(spec: UserSpec, fields: UserFields): Promise<void> {
  const { name } = spec;
  const { comment = '', home = `/home/${name}`, shell = '/bin/sh' } = fields;
  checkName(name);
  groupsIn(fields)?.forEach(gidOf);
  if (/[:\n]/.test(comment + home + shell) || !home.startsWith('/'))
    throw refusal('The comment, home or shell is not valid');
  const uid = chooseId(
    fields.uid,
    localUsers().map((user) => user.uid),
    spec,
  );
  if (fields.gid === undefined && !groupNamed(name, true)) {
    await addGroup({ ...spec, gid: localGroups().some((group) => group.gid === uid) ? undefined : uid });
  }
  const gid = gidOf(fields.gid ?? name);
  // Whatever an earlier account of this name left must not become this one's password.
  await deleteRows(name, 'shadow');
  await setShadow(name, fields);
  await setColumns('passwd', name, [], [name, 'x', String(uid), String(gid), comment, home, shell]);
  await joinOnly(name, groupsIn(fields) ?? []);
  if (!spec.managesHome || fs.existsSync(home)) return;
  fs.mkdirSync(home, { recursive: true, mode: 0o755 });
  if (fs.existsSync('/etc/skel')) fs.cpSync('/etc/skel', home, { recursive: true, verbatimSymlinks: true });
  await runChecked(['chown', '-hR', `${uid}:${gid}`, home]);
}

const ownsHome = ({ home, uid }: User): boolean => fs.lstatSync(home, { throwIfNoEntry: false })?.uid === uid;

/** Gives what had the old numbers the new ones. Each folder is held open, so no link that is swapped in is followed. */
async function handOver(file: Buffer, from: User, to: { uid: number; gid: number }): Promise<void> {
  const stat = fs.lstatSync(file);
  const [uid, gid] = [stat.uid === from.uid ? to.uid : stat.uid, stat.gid === from.gid ? to.gid : stat.gid];
  if (uid !== stat.uid || gid !== stat.gid) fs.lchownSync(file, uid, gid);
  if (!stat.isDirectory()) return;
  const folder = await fs.promises.open(file, fs.constants.O_DIRECTORY | fs.constants.O_NOFOLLOW);
  try {
    const pinned = Buffer.from(`/proc/self/fd/${folder.fd}/`);
    for (const name of fs.readdirSync(pinned, 'buffer')) await handOver(Buffer.concat([pinned, name]), from, to);
  } finally {
    await folder.close();
  }
}

async function modifyUser(spec: UserSpec, fields: UserFields): Promise<void> {
  const { name } = spec;
  const user = localUser(name);
  const uid =
    fields.uid === undefined
      ? KEPT
      : chooseId(
          fields.uid,
          localUsers().map((other) => other.uid),
          spec,
        );
  const gid = fields.gid === undefined ? KEPT : gidOf(fields.gid);
  const groups = groupsIn(fields);
  groups?.forEach(gidOf);
  await setColumns('passwd', name, [KEPT, KEPT, uid, gid, fields.comment, fields.home, fields.shell]);
  if (Object.keys(fields).some((field) => /^password|expiry/.test(field))) await setShadow(name, fields);
  if (groups) await joinOnly(name, groups);
  if ((uid ?? gid) === undefined || user.home === '/' || !ownsHome(user)) return;
  await handOver(Buffer.from(user.home), user, { uid: uid ?? user.uid, gid: gid ?? user.gid });
}

async function deleteUser({ name, managesHome }: UserSpec): Promise<void> {
  const user = localUser(name);
  await deleteRows(name, 'passwd', 'shadow');
  await joinOnly(name, []);
  const [group, others] = [groupNamed(name, true), localUsers()];
  const isOwn = group?.gid === user.gid && group.members.length === 0 && !others.some(({ gid }) => gid === user.gid);
  if (isOwn) await deleteRows(name, 'group', 'gshadow');
  if (!managesHome || !fs.existsSync(user.home)) return;
  const isShared = others.some(({ home }) => `${home}/`.startsWith(user.home.replace(/\/*$/, '/')));
  if (isShared || !ownsHome(user)) throw refusal(`${user.home} is not ${name}'s alone, so it stays`);
  await runChecked(['rm', '-rf', '--', user.home]);
}

export const fileTools: AccountTools = {
  addUser,
  modifyUser,
  deleteUser,
  addGroup,
  renumberGroup: async (group) => {
    const old = String(gidOf(group.name));
    const gid = String(
      chooseId(
        group.gid,
        localGroups().map((known) => known.gid),
        group,
      ),
    );
    await setColumns('group', group.name, [KEPT, KEPT, gid]);
    await editTable('passwd', (rows) => rows.map((row) => (row[3] === old ? row.with(3, gid) : row)));
  },
  setMembers: async (group, members) => {
    members.forEach(localUser);
    for (const table of ['gshadow', 'group'] as const)
      await setColumns(table, group, [KEPT, KEPT, KEPT, members.join()]);
  },
  deleteGroup: async (group) => {
    const gid = gidOf(group);
    const user = localUsers().find((one) => one.gid === gid);
    if (user) throw refusal(`'${group}' is the primary group of the user '${user.name}'`);
    await deleteRows(group, 'group', 'gshadow');
  },
};
