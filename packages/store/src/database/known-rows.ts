/** About 3 MiB for each table. */
const MAX_ROWS = 16_000;

/** Shared rows that were found by their digest before, and are still as they were. Most nodes need the same ones. */
export class KnownRows {
  private readonly tables = new Map<string, Map<string, unknown>>();

  of<Row>(table: string): Map<string, Row> {
    let rows = this.tables.get(table);
    if (!rows || rows.size > MAX_ROWS) this.tables.set(table, (rows = new Map()));
    return rows as Map<string, Row>;
  }

  forget(): void {
    this.tables.clear();
  }
}
