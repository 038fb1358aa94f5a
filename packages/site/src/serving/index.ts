export { Environments } from '../code/environments.ts';
export { removeFactCopies, type FactsFolder } from '../facts/copies.ts';
export { Catalogs, type CatalogSettings } from './catalogs.ts';
export type { SourcedFile } from './sourced-files.ts';
export type { CompileObserver, CompilePool } from './workers.ts';
