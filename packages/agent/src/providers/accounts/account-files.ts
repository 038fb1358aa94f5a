// /etc/passwd, shadow, group and gshadow as tables.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { bytesOf, problem, textOf } from '@bunraku/values';

const LOCK_ATTEMPTS = 30;
const LOCK_PAUSE_MS = 100;

export type Table = 'passwd' | 'shadow' | 'group' | 'gshadow';
export type Row = string[];

/** BusyBox's tools write the next version under this name, and take its presence for a lock. */
async function claim(next: string): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    try {
      return fs.openSync(next, 'wx', 0o600);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      if (attempt === LOCK_ATTEMPTS)
        throw problem(
          'accounts-locked',
          `${next} exists: another program is changing the accounts, or one was cut short`,
        );
      await sleep(LOCK_PAUSE_MS);
    }
  }
}

/** Replaces a table, all at once, with what `change` makes of its rows. A table that the system lacks is left so. */
export async function editTable(table: Table, change: (rows: Row[]) => Row[]): Promise<void> {
  const [file, next] = [`/etc/${table}`, `/etc/${table}+`];
  if (table.endsWith('shadow') && !fs.existsSync(file)) return;
  const descriptor = await claim(next);
  try {
    const { uid, gid, mode } = fs.statSync(file);
    const lines = textOf(fs.readFileSync(file)).match(/[^\n]*\n|[^\n]+/g) ?? [];
    const rows = change(lines.map((line) => line.replace(/\n$/, '').split(':')));
    if (rows.flat().some((field) => /[:\n]/.test(field)))
      throw problem('invalid-value', `A field of ${file} cannot hold ':' or a line break`);
    fs.writeFileSync(descriptor, bytesOf(rows.map((row) => `${row.join(':')}\n`).join('')));
    fs.fchownSync(descriptor, uid, gid);
    fs.fchmodSync(descriptor, mode);
    fs.fsyncSync(descriptor);
    fs.renameSync(next, file);
  } catch (error) {
    fs.rmSync(next, { force: true });
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Sets the columns that are not undefined. Without such a row, one is made from `fresh`, if that is given. */
export const setColumns = (
  table: Table,
  name: string,
  columns: readonly (string | number | undefined)[],
  fresh?: Row,
): Promise<void> =>
  editTable(table, (rows) =>
    (fresh && !rows.some(([own]) => own === name) ? [...rows, fresh] : rows).map((row) =>
      row[0] === name
        ? Array.from({ length: Math.max(row.length, columns.length) }, (_, at) => String(columns[at] ?? row[at] ?? ''))
        : row,
    ),
  );

export async function deleteRows(name: string, ...tables: Table[]): Promise<void> {
  for (const table of tables) await editTable(table, (rows) => rows.filter(([own]) => own !== name));
}
