export type { Change, ValueChange } from './changes.ts';
export { diffCatalogs, type DiffSide } from './compare.ts';
export { ChangeGroups, type ChangeGroup } from './groups.ts';
export type { SourceFile, SourceFiles, SourceReader } from './sources.ts';
export { REDACTED } from '../secrets/secret-texts.ts';
