export type { QueryRequest } from '@bunraku/query';
export type { Page, Window } from './database/search.ts';
export type { ExportListing } from './exports/export-table.ts';
export { NODE_STATES, type NodeOverview, type NodeState } from './fleet.ts';
export type { Publication } from './nodes.ts';
export type { Progress, UpgradeWatcher } from './progress.ts';
export { QUERY_SECONDS, type Answer, type Queries, type QueryOptions } from './query/queries.ts';
export type { RunSummary, StoredReport } from './reports/reports.ts';
export { openStore, type Retention, type Store } from './store.ts';
