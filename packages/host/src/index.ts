export { FileCache, type FileReader } from './file-cache.ts';
export { glob } from './glob.ts';
export type { FileState, FolderEntry, Host, TextCache } from './host.ts';
export { hasWildcards, nameMatcher } from './name-pattern.ts';
