export { Environments } from '../code/environments.ts';
export { Catalogs, type CatalogSettings, type CompileObserver } from './catalogs.ts';
export type { SourcedFile } from './sourced-files.ts';
