export type { Page, Window } from './database/search.ts';
export type { ExportListing } from './exports/export-table.ts';
export { NODE_STATES, type NodeOverview, type NodeState } from './fleet.ts';
export type { Publication } from './nodes.ts';
export type { ReportOutline, RunSummary } from './reports.ts';
export { openStore, type Retention, type Store } from './store.ts';
