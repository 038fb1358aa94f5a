export type { Change, Refresh, RelationshipChange, ResourceChange, ValueChange } from './changes.ts';
export { diffCatalogs, type DiffSide } from './compare.ts';
export { ChangeGroups, type ChangeGroup } from './groups.ts';
export { previewGraph } from './preview-graph.ts';
export type { SourceFile, SourceFiles, SourceReader } from './sources.ts';
export { isSecret } from './values.ts';
