/** What can be had without loading a database driver: for compile workers, and for commands that may need no store. */
export { decodeExport, encodeExport, encodeQuery } from './exports/records.ts';
export type { ExportRecord, FoundRecord, TermQuery } from './exports/records.ts';
export { storeExists } from './location.ts';
