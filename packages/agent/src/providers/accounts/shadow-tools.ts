// Changes accounts with the shadow suite: useradd, groupadd and their kin.
import { runChecked } from '../../system/command.ts';
import { groupNamed } from '../../system/named-accounts.ts';
import type { AccountTools, GroupRequest } from './tools.ts';
import type { UserFields, UserSpec } from './user-spec.ts';

type Field = keyof UserFields;

const ACCOUNT_FLAGS = { home: '-d', uid: '-u', gid: '-g', comment: '-c', shell: '-s', groups: '-G', expiry: '-e' };
const AGE_FLAGS = { password_min_age: '-m', password_max_age: '-M', password_warn_days: '-W' };

function optionsOf(flags: Partial<Record<Field, string>>, fields: UserFields): string[] {
  return Object.entries(flags).flatMap(([field, flag]) => {
    const value = fields[field as Field];
    if (value === undefined) return [];
    return [flag, field === 'expiry' && value === 'absent' ? '' : String(value)];
  });
}

/** The tools read a date in the local zone, and the file counts days in UTC. */
const run = (argv: readonly string[], input?: string): Promise<void> => runChecked(argv, { input, env: { TZ: 'UTC' } });

async function setPasswordFields(name: string, fields: UserFields): Promise<void> {
  const ages = optionsOf(AGE_FLAGS, fields);
  if (ages.length > 0) await run(['chage', ...ages, name]);
  // On standard input, because any user can read a command line.
  if (fields.password !== undefined) await run(['chpasswd', '-e'], `${name}:${fields.password}\n`);
}

const duplicateOption = (spec: UserSpec, { uid }: UserFields): string[] =>
  spec.allowDuplicate && uid !== undefined ? ['-o'] : [];

async function addUser(spec: UserSpec, fields: UserFields): Promise<void> {
  // useradd refuses to make a group of the user's name when there is one already.
  const gid = fields.gid ?? groupNamed(spec.name)?.name;
  const given = Object.entries({ ...fields, gid }).filter(([, value]) => value !== '');
  await run([
    'useradd',
    ...optionsOf(ACCOUNT_FLAGS, Object.fromEntries(given)),
    ...duplicateOption(spec, fields),
    spec.managesHome ? '-m' : '-M',
    ...(spec.system ? ['-r'] : []),
    spec.name,
  ]);
  await setPasswordFields(spec.name, fields);
}

async function modifyUser(spec: UserSpec, fields: UserFields): Promise<void> {
  const options = optionsOf(ACCOUNT_FLAGS, fields);
  if (options.length > 0) await run(['usermod', ...options, ...duplicateOption(spec, fields), spec.name]);
  await setPasswordFields(spec.name, fields);
}

const gidOptions = ({ gid, allowDuplicate }: GroupRequest): string[] =>
  gid === undefined ? [] : ['-g', String(gid), ...(allowDuplicate ? ['-o'] : [])];

export const shadowTools: AccountTools = {
  addUser,
  modifyUser,
  deleteUser: ({ name, managesHome }) => run(['userdel', ...(managesHome ? ['-r'] : []), name]),
  addGroup: (group) => run(['groupadd', ...gidOptions(group), ...(group.system ? ['-r'] : []), group.name]),
  renumberGroup: (group) => run(['groupmod', ...gidOptions(group), group.name]),
  setMembers: (group, members) => run(['gpasswd', '-M', members.join(), group]),
  deleteGroup: (group) => run(['groupdel', group]),
};
