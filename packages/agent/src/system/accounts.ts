// Looks users and groups up as the system does: in its files first, then through `getent` for LDAP and the like.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { problem } from '@bunraku/values';
import { which } from './command.ts';

/** getent's status for a key that no source has. */
export const NOT_FOUND = 2;
const LOOKUP_TIMEOUT_MS = 30_000;

export interface User {
  readonly name: string;
  readonly uid: number;
  readonly gid: number;
  readonly comment: string;
  readonly home: string;
  readonly shell: string;
}

export interface Group {
  readonly name: string;
  readonly gid: number;
  readonly members: readonly string[];
}

type Database = 'passwd' | 'group';

/** Rows by name and by number, for as long as the file stays the same. */
const cache = new Map<Database, { readonly version: string; readonly rows: Map<string, string[]> }>();

/** Lines that start with + or - are NIS directives. */
function readRows(file: string): string[][] {
  const lines = fs.readFileSync(file, 'utf8').split('\n');
  return lines.flatMap((line) => (/^[^#+-][^:]*:[^:]*:[^:]/.test(line) ? [line.split(':')] : []));
}

function rowsOf(database: Database): Map<string, string[]> {
  const file = `/etc/${database}`;
  const stat = fs.statSync(file, { throwIfNoEntry: false });
  const version = `${stat?.ino} ${stat?.ctimeMs} ${stat?.size}`;
  const known = cache.get(database);
  if (known?.version === version) return known.rows;
  const rows = new Map<string, string[]>();
  // Backwards, so that the first of two equal names or numbers wins.
  for (const row of stat ? readRows(file).reverse() : []) rows.set(row[0]!, row).set(row[2]!, row);
  cache.set(database, { version, rows });
  return rows;
}

function lookUp(database: Database, key: string): string[] | undefined {
  const rows = rowsOf(database);
  if (rows.has(key) || key === '' || key.startsWith('-') || key.includes('\0')) return rows.get(key);
  const { status, stdout, stderr, signal, error } = spawnSync(which('getent') ?? 'getent', [database, key], {
    encoding: 'utf8',
    timeout: LOOKUP_TIMEOUT_MS,
  });
  // Taking a silent directory service for a missing account would have a local one made in its place.
  if (signal) throw problem('command-timeout', `getent ${database} ${key} gave no answer`);
  // A system without getent has no directory service either.
  if (status === NOT_FOUND || (error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT') return undefined;
  if (status !== 0 || !stdout.includes(':')) {
    throw problem(
      'command-failed',
      `Could not look up ${key} with getent ${database}: ${error?.message ?? stderr.trim()}`,
    );
  }
  const row = stdout.trimEnd().split(':');
  rows.set(key, row);
  return row;
}

function userOf([name = '', , uid, gid, comment = '', home = '', shell = '']: readonly string[]): User {
  return { name, uid: Number(uid), gid: Number(gid), comment, home, shell };
}

function groupOf([name = '', , gid, members = '']: readonly string[]): Group {
  return { name, gid: Number(gid), members: members.split(',').filter(Boolean) };
}

export function findUser(nameOrId: string | number): User | undefined {
  const row = lookUp('passwd', String(nameOrId));
  return row && userOf(row);
}

export function findGroup(nameOrId: string | number): Group | undefined {
  const row = lookUp('group', String(nameOrId));
  return row && groupOf(row);
}

/** The accounts of the system's own files, in their order. */
export const localUsers = (): User[] => readRows('/etc/passwd').map(userOf);
export const localGroups = (): Group[] => readRows('/etc/group').map(groupOf);

/** A number needs no account behind it. */
export const userId = (user: string): number | undefined => (/^\d+$/.test(user) ? Number(user) : findUser(user)?.uid);
export const groupId = (group: string): number | undefined =>
  /^\d+$/.test(group) ? Number(group) : findGroup(group)?.gid;
