import type { Database } from './database/database.ts';

/** Files that agents backed up, by a checksum that the caller has verified. */
export class Bucket {
  constructor(private readonly database: Database) {}

  async put(checksum: string, content: Uint8Array): Promise<void> {
    await this.database.durably((transaction) =>
      transaction
        .insertInto('bucket')
        .values({ checksum, content })
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    );
  }

  async get(checksum: string): Promise<Buffer | undefined> {
    const contents = this.database.sql.selectFrom('bucket').select('content');
    const row = await contents.where('checksum', '=', checksum).executeTakeFirst();
    return row && Buffer.from(row.content);
  }

  async has(checksum: string): Promise<boolean> {
    const checksums = this.database.sql.selectFrom('bucket').select('checksum');
    return (await checksums.where('checksum', '=', checksum).executeTakeFirst()) !== undefined;
  }
}
