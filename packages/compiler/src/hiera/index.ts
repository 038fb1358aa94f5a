export type { Call } from '../call.ts';
export { explainLookup, keyNotFound, lookupOptionsFor } from './lookup.ts';
export type { TraceStep } from './trace.ts';
