/** What can be had without loading a database driver: for compile workers, and for commands that may need no store. */
export { movableOf, packCatalog, type PackedCatalog } from './catalogs/pack.ts';
export { decodeExport, encodeExport, encodeQuery } from './exports/records.ts';
export type { ExportRecord, FoundRecord, TermQuery } from './exports/records.ts';
export { readFactsDocument } from './facts/document.ts';
export { storeExists } from './location.ts';
export {
  ERROR_LEVELS,
  reportDetail,
  type Change,
  type LogLine,
  type ReportDetail,
  type Timing,
} from './reports/detail.ts';
export { fieldsOf, isFields, itemsOf, numberOf, textOf, type Fields } from './reports/loose.ts';
