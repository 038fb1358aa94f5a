// Accounts by name alone, as resources mean them: a user called `0` is not root.
import { findGroup, findUser, localGroups, localUsers, type Group, type User } from '../../system/accounts.ts';
import { runCommand } from '../../system/command.ts';

/** Ages are in days, and -1 where the field is empty. */
export interface ShadowEntry {
  readonly password: string;
  readonly minimumAge: number;
  readonly maximumAge: number;
  readonly warningDays: number;
  /** `YYYY-MM-DD` or `absent`. */
  readonly expiry: string;
}

const DAY_MS = 86_400_000;

export const userNamed = (name: string, localOnly = false): User | undefined =>
  (localOnly ? localUsers() : [findUser(name)]).find((user) => user?.name === name);

export const groupNamed = (name: string, localOnly = false): Group | undefined =>
  (localOnly ? localGroups() : [findGroup(name)]).find((group) => group?.name === name);

/** Undefined also when this process may not read /etc/shadow. */
export async function shadowOf(name: string): Promise<ShadowEntry | undefined> {
  const { status, stdout } = await runCommand(['getent', 'shadow', '--', name]);
  if (status !== 0) return undefined;
  const row = stdout.trimEnd().split(':');
  const days = (index: number): number => Number(row[index] || -1);
  const expiry = days(7) < 0 ? 'absent' : new Date(days(7) * DAY_MS).toISOString().slice(0, 10);
  return { password: row[1] ?? '', minimumAge: days(3), maximumAge: days(4), warningDays: days(5), expiry };
}
