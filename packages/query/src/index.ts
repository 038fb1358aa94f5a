export type { EntityName, FieldName, FieldType } from './entities.ts';
export { QUERY_LIMITS, refusal } from './limits.ts';
export { toRegExp } from './pattern.ts';
export { readRequest } from './read/request.ts';
export type { EventCounting, QueryRequest } from './request.ts';
export type * from './tree.ts';
