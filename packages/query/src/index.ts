export type { EntityName, FieldName, FieldType } from './entities.ts';
export { refusal } from './limits.ts';
export { toRegExp } from './pattern.ts';
export { depthOf } from './read/logic.ts';
export { readRequest } from './read/request.ts';
export type { EventCounting, QueryRequest } from './request.ts';
export type * from './tree.ts';
