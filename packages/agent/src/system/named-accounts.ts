// Accounts by name alone, as resources mean them: a user called `0` is not root.
import fs from 'node:fs';
import { problem } from '@bunraku/values';
import { findGroup, findUser, localGroups, localUsers, NOT_FOUND, type Group, type User } from './accounts.ts';
import { runCommand, which } from './command.ts';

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

const shadowFile = (): string | undefined =>
  fs.existsSync('/etc/shadow') ? fs.readFileSync('/etc/shadow', 'utf8') : undefined;

async function shadowLine(name: string): Promise<string | undefined> {
  // Read here, because getent answers for a file that it cannot read as it does for a user who is not in it.
  const local = shadowFile()
    ?.split('\n')
    .find((line) => line.startsWith(`${name}:`));
  if (local !== undefined || !which('getent')) return local;
  const { status, stdout, stderr } = await runCommand(['getent', 'shadow', name]);
  if (status === NOT_FOUND) return undefined;
  if (status === 0 && stdout.startsWith(`${name}:`)) return stdout.trimEnd();
  throw problem('command-failed', `Could not look up ${name} with getent shadow: ${stderr.trim()}`);
}

/** Undefined for a user who has no such entry. It throws if this process may not read /etc/shadow. */
export async function shadowOf(name: string): Promise<ShadowEntry | undefined> {
  const row = (await shadowLine(name))?.split(':');
  if (!row) return undefined;
  const days = (index: number): number => Number(row[index] || -1);
  const expiry = days(7) < 0 ? 'absent' : new Date(days(7) * DAY_MS).toISOString().slice(0, 10);
  return { password: row[1] ?? '', minimumAge: days(3), maximumAge: days(4), warningDays: days(5), expiry };
}
