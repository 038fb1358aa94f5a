// Changes users with the shadow suite: useradd, usermod, userdel, chage and chpasswd.
import { problem } from '@bunraku/values';
import { commandOutput, isExecutable } from '../../system/command.ts';
import { groupNamed } from '../../system/named-accounts.ts';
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

function checkShell({ shell }: UserFields): void {
  if (shell && !isExecutable(shell)) throw problem('bad-shell', `Shell ${shell} must exist and be executable`);
}

/** The tools read a date in the local zone, and the file counts days in UTC. */
const run = (argv: readonly string[], input?: string): Promise<string> =>
  commandOutput(argv, { input, env: { TZ: 'UTC' } });

async function setPasswordFields(name: string, fields: UserFields): Promise<void> {
  const ages = optionsOf(AGE_FLAGS, fields);
  if (ages.length > 0) await run(['chage', ...ages, name]);
  // On standard input, because any user can read a command line.
  if (fields.password !== undefined) await run(['chpasswd', '-e'], `${name}:${fields.password}\n`);
}

const duplicateOption = (spec: UserSpec, { uid }: UserFields): string[] =>
  spec.allowDuplicate && uid !== undefined ? ['-o'] : [];

export async function addUser(spec: UserSpec, fields: UserFields): Promise<void> {
  checkShell(fields);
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

export async function modifyUser(spec: UserSpec, fields: UserFields): Promise<void> {
  checkShell(fields);
  const options = optionsOf(ACCOUNT_FLAGS, fields);
  if (options.length > 0) await run(['usermod', ...options, ...duplicateOption(spec, fields), spec.name]);
  await setPasswordFields(spec.name, fields);
}

export async function deleteUser({ name, managesHome }: UserSpec): Promise<void> {
  await run(['userdel', ...(managesHome ? ['-r'] : []), name]);
}
