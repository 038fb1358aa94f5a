export { FileCache, type FileReader } from './file-cache.ts';
export type { FileState, FolderEntry, Host, TextCache } from './host.ts';
