import { DiagnosticError, messageOf, problem } from '@bunraku/values';
import { Bucket } from './bucket.ts';
import { Authority, CertificateRequests, Certificates } from './certificates.ts';
import { Classifications } from './classifications.ts';
import type { Database } from './database/database.ts';
import { StoreFailure } from './database/failure.ts';
import { migrate, readVersion } from './database/migrations.ts';
import { Exports } from './exports/export-table.ts';
import { Fleet } from './fleet.ts';
import { describeLocation, parseLocation, type StoreLocation } from './location.ts';
import { Nodes } from './nodes.ts';
import { Reports } from './reports.ts';
import { Tokens } from './tokens.ts';

/** In seconds; 0 keeps things for ever. */
export interface Retention {
  readonly nodeTtl: number;
  readonly reportTtl: number;
}

/** Everything that a server remembers. Any number of processes may have one store open. */
export class Store {
  readonly nodes: Nodes;
  readonly exports: Exports;
  readonly reports: Reports;
  readonly classifications: Classifications;
  readonly authority: Authority;
  readonly requests: CertificateRequests;
  readonly certificates: Certificates;
  readonly bucket: Bucket;
  readonly tokens: Tokens;

  constructor(
    private readonly database: Database,
    readonly now: () => number,
  ) {
    this.nodes = new Nodes(database, now);
    this.exports = new Exports(database.sql);
    this.reports = new Reports(database, now);
    this.classifications = new Classifications(database);
    this.authority = new Authority(database, now);
    this.requests = new CertificateRequests(database);
    this.certificates = new Certificates(database, now);
    this.bucket = new Bucket(database);
    this.tokens = new Tokens(database, now);
  }

  /** The nodes as they stand, where one that has not reported for `staleAfter` seconds is stale. */
  fleet(staleAfter: number): Fleet {
    return new Fleet(this.database.sql, this.now() - staleAfter * 1000);
  }

  /** Deactivates silent nodes and deletes old reports. Several servers may do it at once. */
  async sweep({ nodeTtl, reportTtl }: Retention): Promise<{ expiredNodes: string[]; deletedReports: number }> {
    return {
      expiredNodes: nodeTtl > 0 ? await this.nodes.expire(this.now() - nodeTtl * 1000) : [],
      deletedReports: reportTtl > 0 ? await this.reports.prune(this.now() - reportTtl * 1000) : 0,
    };
  }

  /** Throws `store-too-new` if a later release has upgraded the store since it was opened. */
  async checkVersion(): Promise<void> {
    await readVersion(this.database.sql);
  }

  close(): Promise<void> {
    return this.database.sql.destroy();
  }
}

export async function connect(location: StoreLocation): Promise<Database> {
  if (location.kind === 'postgres') return (await import('./database/postgres.ts')).openPostgres(location.url);
  return (await import('./database/sqlite.ts')).openSqlite(location.file);
}

/** Opens the store that the `database` setting names, making it or bringing it up to date if need be. */
export async function openStore(setting: string, now: () => number = Date.now): Promise<Store> {
  const location = parseLocation(setting);
  let database: Database | undefined;
  try {
    database = await connect(location);
    await migrate(database);
    return new Store(database, now);
  } catch (error) {
    await database?.sql.destroy();
    if (error instanceof DiagnosticError && !(error instanceof StoreFailure)) throw error;
    const reason = error instanceof StoreFailure ? error.reason : messageOf(error);
    throw problem('store-unavailable', `Cannot open the store at ${describeLocation(location)}: ${reason}`);
  }
}
