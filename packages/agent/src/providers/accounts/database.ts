// The user and group databases. The local files answer most questions without starting a process.
import fs from 'node:fs';
import { problem } from '@bunraku/values';
import { runCommand } from '../../system/command.ts';

export interface UserEntry {
  readonly name: string;
  readonly uid: number;
  readonly gid: number;
  readonly comment: string;
  readonly home: string;
  readonly shell: string;
}

export interface GroupEntry {
  readonly name: string;
  readonly gid: number;
  readonly members: readonly string[];
}

/** Ages are in days, and -1 where the field is empty. */
export interface ShadowEntry {
  readonly password: string;
  readonly minimumAge: number;
  readonly maximumAge: number;
  readonly warningDays: number;
  /** `YYYY-MM-DD` or `absent`. */
  readonly expiry: string;
}

type Database = 'passwd' | 'group' | 'shadow';

const GETENT_NOT_FOUND = 2;
const DAY_MS = 86_400_000;

// Lines that start with + or - are NIS directives, not accounts.
const rowsOf = (text: string): string[][] =>
  text.split('\n').flatMap((line) => (/^[^#+-].*:/.test(line) ? [line.split(':')] : []));

const localRows = (database: Database): string[][] => rowsOf(fs.readFileSync(`/etc/${database}`, 'utf8'));

async function directoryRows(database: Database, ...keys: string[]): Promise<string[][]> {
  const { status, stdout, stderr } = await runCommand(['getent', database, '--', ...keys]);
  if (status === 0 || status === GETENT_NOT_FOUND) return rowsOf(stdout);
  throw problem('command-failed', `getent ${database} returned ${status}: ${stderr.trim()}`);
}

async function findRow(database: Database, name: string, localOnly: boolean): Promise<string[] | undefined> {
  const named = (row: string[]): boolean => row[0] === name;
  return localRows(database).find(named) ?? (localOnly ? undefined : (await directoryRows(database, name)).find(named));
}

function userOf([name = '', , uid, gid, comment = '', home = '', shell = '']: string[]): UserEntry {
  return { name, uid: Number(uid), gid: Number(gid), comment, home, shell };
}

function groupOf([name = '', , gid, members = '']: string[]): GroupEntry {
  return { name, gid: Number(gid), members: members.split(',').filter(Boolean) };
}

export const localUsers = (): UserEntry[] => localRows('passwd').map(userOf);
export const localGroups = (): GroupEntry[] => localRows('group').map(groupOf);

export async function findUser(name: string, localOnly = false): Promise<UserEntry | undefined> {
  const row = await findRow('passwd', name, localOnly);
  return row && userOf(row);
}

export async function findGroup(name: string, localOnly = false): Promise<GroupEntry | undefined> {
  const row = await findRow('group', name, localOnly);
  return row && groupOf(row);
}

/** Undefined also when this process may not read /etc/shadow. */
export async function findShadow(name: string): Promise<ShadowEntry | undefined> {
  const [row] = await directoryRows('shadow', name);
  if (!row) return undefined;
  const days = (index: number): number => Number(row[index] || -1);
  const expiry = days(7) < 0 ? 'absent' : new Date(days(7) * DAY_MS).toISOString().slice(0, 10);
  return { password: row[1] ?? '', minimumAge: days(3), maximumAge: days(4), warningDays: days(5), expiry };
}
