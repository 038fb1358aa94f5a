import type { Awaitable } from '../provider.ts';
import { joinLines, splitLines, withoutEnding } from '../text/lines.ts';

export type Field = string | readonly string[] | undefined;
export type Fields = Readonly<Record<string, Field>>;

export interface Entry {
  readonly name: string;
  readonly fields: Fields;
  /** The text to write back, for a record that printing would not do justice to. */
  readonly verbatim?: string | undefined;
}

/** A line that is not a record, such as a comment, is kept as its text. */
export type Row = Entry | string;

export interface TableFormat {
  /** Text that changes whenever the table does. Without it, the table is read each time. */
  stamp?(target: string): string;
  read(target: string): Awaitable<string>;
  parse(lines: readonly string[], target: string): Row[];
  /** Throws if a required field is missing. */
  print(entry: Entry): string;
}

interface Table {
  readonly stamp: string | undefined;
  readonly text: string;
  readonly rows: readonly Row[];
  readonly entries: Entry[];
}

const HEADER_MARK = '# HEADER';

const header = (): string[] => [
  `${HEADER_MARK}: Written by bunraku at ${new Date().toISOString()}.`,
  `${HEADER_MARK}: Edits to the entries that it manages are undone by its next run.`,
];

const tableOf = (stamp: string | undefined, text: string, rows: readonly Row[]): Table => ({
  stamp,
  text,
  rows,
  entries: rows.filter((row) => typeof row !== 'string'),
});

/** The tables of one type. Each is parsed again only when something else has changed it. */
export class RecordTables {
  private readonly tables = new Map<string, Table>();

  constructor(private readonly format: TableFormat) {}

  async entries(target: string): Promise<Entry[]> {
    return (await this.load(target)).entries;
  }

  /** Takes out the `old` entries and puts `entry` in their place, or at the end. */
  async replace(
    target: string | undefined,
    old: readonly Entry[],
    entry: Entry | undefined,
    write: (text: string) => Awaitable<void>,
  ): Promise<void> {
    const table = target === undefined ? tableOf(undefined, '', []) : await this.load(target);
    // The table may have been read again since the entries were found, so they are told by content.
    const replaced = new Set(old.map((it) => JSON.stringify(it)));
    const names = new Set(old.map((it) => it.name));
    const isOld = (row: Row): boolean =>
      typeof row !== 'string' && names.has(row.name) && replaced.has(JSON.stringify(row));
    const rows = table.rows.flatMap((row) => (isOld(row) ? (entry ?? []) : row));
    if (entry && !rows.includes(entry)) rows.push(entry);

    const lines = rows.map((row) => (typeof row === 'string' ? row : (row.verbatim ?? this.format.print(row))));
    const text = joinLines([[...header(), lines.join('\n')].join('\n'), '\n'], table.text);
    await write(text);
    if (target !== undefined) this.tables.set(target, tableOf(this.format.stamp?.(target), text, rows));
  }

  private async load(target: string): Promise<Table> {
    const known = this.tables.get(target);
    const stamp = this.format.stamp?.(target);
    if (known && stamp !== undefined && stamp === known.stamp) return known;
    const text = await this.format.read(target);
    if (known?.text === text) return known;

    const lines = splitLines(text)
      .map(withoutEnding)
      .filter((line) => !line.startsWith(HEADER_MARK));
    while (lines.at(-1) === '') lines.pop();
    const table = tableOf(stamp, text, this.format.parse(lines, target));
    this.tables.set(target, table);
    return table;
  }
}
