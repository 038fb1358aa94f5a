/** The CA's whole state, so that a server keeps none of its own. Keys and certificates are PEM, and never parsed here. */
import type { AuthorityRecord, CertificateRecord, NewAuthority, RequestRecord } from '@bunraku/pki/ca';
import { batches, type Database, type Sql } from './database/database.ts';
import type { Tables } from './database/schema.ts';

const toRecord = (row: Tables['certificates']): CertificateRecord => ({
  serial: row.serial,
  name: row.name,
  pem: row.pem ?? undefined,
  notAfter: row.not_after,
  revokedAt: row.revoked_at ?? undefined,
});

function toRow(record: CertificateRecord, now: number): Tables['certificates'] {
  const { serial, name, pem = null, notAfter, revokedAt = null } = record;
  return { serial, name, pem, added_at: now, not_after: notAfter, revoked_at: revokedAt, forgotten: 0 };
}

async function addRecords(
  transaction: Sql,
  certificates: readonly CertificateRecord[],
  requests: readonly RequestRecord[],
  now: number,
): Promise<void> {
  for (const batch of batches(certificates.map((record) => toRow(record, now)))) {
    await transaction
      .insertInto('certificates')
      .values(batch)
      .onConflict((conflict) =>
        conflict.column('serial').doUpdateSet((eb) => ({
          revoked_at: eb.fn.coalesce('certificates.revoked_at', 'excluded.revoked_at'),
        })),
      )
      .execute();
  }
  for (const batch of batches(requests.map(({ name, pem }) => ({ name, pem })))) {
    await transaction
      .insertInto('certificate_requests')
      .values(batch)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  const signed = transaction
    .selectFrom('certificates')
    .select('name')
    .where('forgotten', '=', 0)
    .where('pem', 'is not', null);
  await transaction.deleteFrom('certificate_requests').where('name', 'in', signed).execute();
}

export class Authority {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  get(): Promise<AuthorityRecord | undefined> {
    return this.database.sql
      .selectFrom('authority')
      .select(['certificate', 'private_key as privateKey', 'crl', 'crl_version as crlVersion'])
      .executeTakeFirst();
  }

  /** Cheap enough to poll. */
  async crlVersion(): Promise<number | undefined> {
    return (await this.database.sql.selectFrom('authority').select('crl_version').executeTakeFirst())?.crl_version;
  }

  /** Of two servers that start at once the first wins, and both are given its authority. */
  async create({ certificate, privateKey, crl }: NewAuthority): Promise<AuthorityRecord> {
    await this.database.durably((transaction) =>
      transaction
        .insertInto('authority')
        .values({ id: 1, certificate, private_key: privateKey, crl, crl_version: 1 })
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    );
    return (await this.get())!;
  }

  /** Puts another CA with its certificates and requests in the place of this one's, in one transaction. */
  async replace(
    { certificate, privateKey, crl }: NewAuthority,
    certificates: readonly CertificateRecord[] = [],
    requests: readonly RequestRecord[] = [],
  ): Promise<void> {
    const row = { certificate, private_key: privateKey, crl };
    await this.database.durably(async (transaction) => {
      await transaction
        .insertInto('authority')
        .values({ id: 1, ...row, crl_version: 1 })
        .onConflict((conflict) =>
          conflict.column('id').doUpdateSet((eb) => ({ ...row, crl_version: eb('authority.crl_version', '+', 1) })),
        )
        .execute();
      await transaction.deleteFrom('certificates').execute();
      await transaction.deleteFrom('certificate_requests').execute();
      await addRecords(transaction, certificates, requests, this.now());
    });
  }

  /** Adds what another copy of this CA knows, in one transaction. No revocation or cleaning is undone. */
  async merge(certificates: readonly CertificateRecord[], requests: readonly RequestRecord[]): Promise<void> {
    await this.database.durably((transaction) => addRecords(transaction, certificates, requests, this.now()));
  }

  /** False, with nothing changed, if the CRL is no longer at `expectedVersion`. */
  replaceCrl(expectedVersion: number, crl: string, certificate?: string): Promise<boolean> {
    return this.database.durably(async (transaction) => {
      const update = transaction.updateTable('authority').set({ crl, certificate, crl_version: expectedVersion + 1 });
      return (await update.where('crl_version', '=', expectedVersion).executeTakeFirstOrThrow()).numUpdatedRows > 0n;
    });
  }
}

export class CertificateRequests {
  constructor(private readonly database: Database) {}

  get(name: string): Promise<RequestRecord | undefined> {
    return this.database.sql.selectFrom('certificate_requests').selectAll().where('name', '=', name).executeTakeFirst();
  }

  list(): Promise<RequestRecord[]> {
    return this.database.sql.selectFrom('certificate_requests').selectAll().orderBy('name').execute();
  }

  async count(): Promise<number> {
    const requests = this.database.sql.selectFrom('certificate_requests');
    return (await requests.select((eb) => eb.fn.countAll<number>().as('total')).executeTakeFirstOrThrow()).total;
  }

  /** False, with nothing changed, if the name already has a request. */
  add(name: string, pem: string): Promise<boolean> {
    return this.database.durably(async (transaction) => {
      const insert = transaction.insertInto('certificate_requests').values({ name, pem });
      const result = await insert.onConflict((conflict) => conflict.doNothing()).executeTakeFirstOrThrow();
      return result.numInsertedOrUpdatedRows === 1n;
    });
  }

  /** False if there was none. */
  delete(name: string): Promise<boolean> {
    return this.database.durably(async (transaction) => {
      const deletion = transaction.deleteFrom('certificate_requests').where('name', '=', name);
      return (await deletion.executeTakeFirstOrThrow()).numDeletedRows > 0n;
    });
  }
}

export class Certificates {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  /** Newest first; renewal leaves a name with several. */
  async ofName(name: string): Promise<CertificateRecord[]> {
    const own = this.database.sql.selectFrom('certificates').selectAll().where('name', '=', name);
    const rows = await own
      .where('forgotten', '=', 0)
      .orderBy('added_at', 'desc')
      .orderBy('not_after', 'desc')
      .execute();
    return rows.map(toRecord);
  }

  /** By name, and then newest first. */
  async list(): Promise<CertificateRecord[]> {
    const known = this.database.sql.selectFrom('certificates').selectAll().where('forgotten', '=', 0);
    const rows = await known.orderBy('name').orderBy('added_at', 'desc').orderBy('not_after', 'desc').execute();
    return rows.map(toRecord);
  }

  /** Also removes the name's request, in the same transaction. */
  async add(record: CertificateRecord): Promise<void> {
    await this.database.durably(async (transaction) => {
      await transaction.deleteFrom('certificate_requests').where('name', '=', record.name).execute();
      await transaction.insertInto('certificates').values(toRow(record, this.now())).execute();
    });
  }

  /** A certificate that is already revoked keeps its time. */
  async revoke(serials: readonly string[], at: number): Promise<void> {
    await this.database.durably(async (transaction) => {
      const valid = transaction.updateTable('certificates').set({ revoked_at: at }).where('revoked_at', 'is', null);
      for (const batch of batches(serials)) await valid.where('serial', 'in', batch).execute();
    });
  }

  /** Forgotten ones too, since they must stay on the CRL. */
  revoked(): Promise<{ serial: string; revokedAt: number }[]> {
    return this.database.sql
      .selectFrom('certificates')
      .select(['serial', 'revoked_at as revokedAt'])
      .where('revoked_at', 'is not', null)
      .$narrowType<{ revokedAt: number }>()
      .orderBy('serial')
      .execute();
  }

  /** Frees the name for a new enrolment. */
  async forget(name: string): Promise<void> {
    await this.database.durably((transaction) =>
      transaction.updateTable('certificates').set({ forgotten: 1, pem: null }).where('name', '=', name).execute(),
    );
  }
}
