import type { Database } from './database/database.ts';
import { storable } from './database/schema.ts';

/** Classifications that an administrator stored. They are kept as JSON text, so the order of classes survives. */
export class Classifications {
  constructor(private readonly database: Database) {}

  async get(node: string): Promise<string | undefined> {
    const documents = this.database.sql.selectFrom('classifications').select('document');
    return (await documents.where('node', '=', storable(node)).executeTakeFirst())?.document;
  }

  async put(node: string, document: string): Promise<void> {
    await this.database.durably((transaction) =>
      transaction
        .insertInto('classifications')
        .values({ node, document })
        .onConflict((conflict) => conflict.column('node').doUpdateSet({ document }))
        .execute(),
    );
  }

  /** False if there was none. */
  delete(node: string): Promise<boolean> {
    return this.database.durably(async (transaction) => {
      const deletion = transaction.deleteFrom('classifications').where('node', '=', node);
      return (await deletion.executeTakeFirstOrThrow()).numDeletedRows > 0n;
    });
  }
}
