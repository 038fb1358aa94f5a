import { Acts } from './acts.ts';
import { Bucket } from './bucket.ts';
import { Authority, CertificateRequests, Certificates } from './certificates.ts';
import { Classifications } from './classifications.ts';
import type { Database } from './database/database.ts';
import { readVersion } from './database/migrations.ts';
import { Deploys } from './deploys.ts';
import { Exports } from './exports/export-table.ts';
import { Fleet } from './fleet.ts';
import { collectGarbage } from './garbage.ts';
import { parseLocation, type StoreLocation } from './location.ts';
import { Nodes } from './nodes.ts';
import { openDatabase } from './open.ts';
import { Orders } from './orders/orders.ts';
import type { UpgradeWatcher } from './progress.ts';
import { Queries } from './query/queries.ts';
import { Reports } from './reports/reports.ts';
import { Rollouts } from './rollouts/rollouts.ts';
import { Steering } from './rollouts/steering.ts';
import { ChangeSurvey } from './survey/changes.ts';
import { FactSurvey } from './survey/facts.ts';
import { ResourceSurvey } from './survey/resources.ts';
import { Tokens } from './tokens.ts';

/** In seconds; 0 keeps things for ever. */
export interface Retention {
  readonly nodeTtl: number;
  readonly reportTtl: number;
}

export interface Swept {
  readonly expiredNodes: string[];
  readonly deletedReports: number;
  /** Resources, fact values and the like that no node has any more. */
  readonly deletedRows: number;
}

/**
 * Everything that a server remembers. Any number of processes may have one store open.
 * It may be on another thread, so every method of its parts is async, and takes and gives plain data.
 */
export class Store {
  readonly nodes: Nodes;
  readonly exports: Exports;
  readonly reports: Reports;
  readonly facts: FactSurvey;
  readonly resources: ResourceSurvey;
  readonly changes: ChangeSurvey;
  readonly classifications: Classifications;
  readonly authority: Authority;
  readonly requests: CertificateRequests;
  readonly certificates: Certificates;
  readonly bucket: Bucket;
  readonly tokens: Tokens;
  readonly deploys: Deploys;
  readonly acts: Acts;
  readonly orders: Orders;
  readonly rollouts: Rollouts;
  readonly steering: Steering;
  /** It has processes of its own, and so is always on the caller's thread. */
  readonly queries: Queries;

  constructor(
    private readonly database: Database,
    readonly location: StoreLocation,
    readonly now: () => number,
  ) {
    this.nodes = new Nodes(database, now);
    this.exports = new Exports(database);
    this.reports = new Reports(database, now);
    this.facts = new FactSurvey(database);
    this.resources = new ResourceSurvey(database);
    this.changes = new ChangeSurvey(database);
    this.classifications = new Classifications(database);
    this.authority = new Authority(database, now);
    this.requests = new CertificateRequests(database);
    this.certificates = new Certificates(database, now);
    this.bucket = new Bucket(database);
    this.tokens = new Tokens(database, now);
    this.deploys = new Deploys(database, now);
    this.acts = new Acts(database, now);
    this.orders = new Orders(database, now);
    this.rollouts = new Rollouts(database, now);
    this.steering = new Steering(database, now);
    this.queries = new Queries(location);
  }

  /** The nodes as they stand, where one that has not reported for `staleAfter` seconds is stale. */
  fleet(staleAfter: number): Fleet {
    return new Fleet(this.database, this.now() - staleAfter * 1000);
  }

  /** Deactivates silent nodes, and deletes old reports and unused rows. Several servers may do it at once. */
  async sweep({ nodeTtl, reportTtl }: Retention): Promise<Swept> {
    // PostgreSQL sees to its own statistics.
    if (this.location.kind === 'sqlite') await this.database.analyze();
    await this.orders.prune();
    return {
      expiredNodes: nodeTtl > 0 ? await this.nodes.expire(this.now() - nodeTtl * 1000) : [],
      deletedReports: reportTtl > 0 ? await this.reports.prune(this.now() - reportTtl * 1000) : 0,
      deletedRows: await collectGarbage(this.database),
    };
  }

  /** Throws `store-too-new` if a later release has upgraded the store since it was opened. */
  async checkVersion(): Promise<void> {
    await readVersion(this.database.sql);
  }

  /** Throws unless the store answers, and would keep what is written now. */
  checkHealth(): Promise<void> {
    return this.database.check();
  }

  close(): Promise<void> {
    this.queries.close();
    return this.database.sql.destroy();
  }
}

/** Opens the store that the `database` setting names, on this thread, making or upgrading it if need be. */
export async function openStore(
  setting: string,
  { now = Date.now, ...watcher }: UpgradeWatcher & { now?: () => number } = {},
): Promise<Store> {
  const location = parseLocation(setting);
  return new Store(await openDatabase(location, watcher), location, now);
}
