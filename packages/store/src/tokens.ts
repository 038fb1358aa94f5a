import { hash, randomBytes } from 'node:crypto';
import type { Database } from './database/database.ts';

export type TokenKind = 'login' | 'session';

/** Secrets that open the console for a time. Only their digests are stored. */
export class Tokens {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  async issue(kind: TokenKind, seconds: number): Promise<string> {
    const token = randomBytes(32).toString('base64url');
    await this.database.durably(async (transaction) => {
      await transaction.deleteFrom('tokens').where('expires_at', '<=', this.now()).execute();
      const row = { digest: hash('sha256', token), kind, expires_at: this.now() + seconds * 1000 };
      await transaction.insertInto('tokens').values(row).execute();
    });
    return token;
  }

  async isValid(kind: TokenKind, token: string): Promise<boolean> {
    const found = this.database.sql.selectFrom('tokens').select('kind').where('digest', '=', hash('sha256', token));
    return (await found.where('expires_at', '>', this.now()).executeTakeFirst())?.kind === kind;
  }

  /** Ends a token. Of all who try at once, only one is told that it was valid. */
  redeem(kind: TokenKind, token: string): Promise<boolean> {
    return this.database.durably(async (transaction) => {
      const deletion = transaction.deleteFrom('tokens').where('digest', '=', hash('sha256', token));
      const valid = deletion.where('kind', '=', kind).where('expires_at', '>', this.now());
      return (await valid.executeTakeFirstOrThrow()).numDeletedRows > 0n;
    });
  }
}
