import { messageOf } from '@bunraku/values';
import type { Sql } from '../database/database.ts';
import type { UpgradeWatcher } from '../progress.ts';

interface OldDocument {
  readonly node: string;
  readonly kind: 'facts' | 'catalog' | 'report';
  readonly content: string | Uint8Array | null;
  readonly details: object;
}

/** Gives nothing for a document that cannot be read. */
export type Reader = <Result>(document: OldDocument, read: () => Result) => Promise<Result | undefined>;

/** What it cannot read it keeps as it is, in the transaction that takes it from its old table. */
export function readerFor(sql: Sql, warn: UpgradeWatcher['warn']): Reader {
  return async ({ node, kind, content, details }, read) => {
    try {
      return read();
    } catch (error) {
      const bytes = typeof content === 'string' ? Buffer.from(content) : Buffer.from(content ?? []);
      const row = { node, kind, details: JSON.stringify(details), content: bytes };
      await sql.insertInto('unreadable_documents').values(row).execute();
      const what = `${kind === 'report' ? 'a' : 'the'} ${kind} of ${node}`;
      warn?.(`The upgrade cannot read ${what}, which the table unreadable_documents keeps: ${messageOf(error)}`);
      return undefined;
    }
  };
}
