// Looks users and groups up as the system does: in its files first, then through `getent` for LDAP and the like.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { which } from './command.ts';

const LOOKUP_TIMEOUT_MS = 30_000;

export interface User {
  readonly name: string;
  readonly uid: number;
  readonly gid: number;
  readonly home: string;
}

export interface Group {
  readonly name: string;
  readonly gid: number;
}

type Database = 'passwd' | 'group';

/** Rows by name and by number, for as long as the file stays the same. */
const cache = new Map<Database, { readonly version: string; readonly rows: Map<string, string[]> }>();

function rowsOf(database: Database): Map<string, string[]> {
  const file = `/etc/${database}`;
  const stat = fs.statSync(file, { throwIfNoEntry: false });
  const version = `${stat?.ino} ${stat?.ctimeMs} ${stat?.size}`;
  const known = cache.get(database);
  if (known?.version === version) return known.rows;
  const rows = new Map<string, string[]>();
  // Backwards, so that the first of two equal names or numbers wins.
  for (const line of (stat ? fs.readFileSync(file, 'utf8') : '').split('\n').reverse()) {
    const row = line.split(':');
    if (/^[^#+-]/.test(line) && row[2]) rows.set(row[0]!, row).set(row[2], row);
  }
  cache.set(database, { version, rows });
  return rows;
}

function lookUp(database: Database, key: string): string[] | undefined {
  const rows = rowsOf(database);
  if (rows.has(key) || key === '' || key.includes('\0')) return rows.get(key);
  const { status, stdout } = spawnSync(which('getent') ?? 'getent', [database, '--', key], {
    encoding: 'utf8',
    timeout: LOOKUP_TIMEOUT_MS,
  });
  if (status !== 0) return undefined;
  const row = stdout.trimEnd().split(':');
  rows.set(key, row);
  return row;
}

export function findUser(nameOrId: string | number): User | undefined {
  const row = lookUp('passwd', String(nameOrId));
  return row && { name: row[0]!, uid: Number(row[2]), gid: Number(row[3]), home: row[5] ?? '' };
}

export function findGroup(nameOrId: string | number): Group | undefined {
  const row = lookUp('group', String(nameOrId));
  return row && { name: row[0]!, gid: Number(row[2]) };
}

/** A number needs no account behind it. */
export const userId = (user: string): number | undefined => (/^\d+$/.test(user) ? Number(user) : findUser(user)?.uid);
export const groupId = (group: string): number | undefined =>
  /^\d+$/.test(group) ? Number(group) : findGroup(group)?.gid;
