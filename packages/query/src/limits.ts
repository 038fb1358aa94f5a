import { problem, type DiagnosticDetails, type DiagnosticError } from '@bunraku/values';

const QUERY_LIMITS = {
  /** Of the text, in characters. */
  length: 2 ** 22,
  /** Of brackets in PQL. */
  brackets: 200,
  /** Of `and` within `or` within `not`, where the same operator twice over counts once. */
  depth: 20,
  subqueries: 16,
  /** A list of values for one field counts as one, however it is written. */
  conditions: 1000,
  columns: 200,
  /** Of a dotted path. */
  steps: 32,
  /** Steps that may be a key or an index. Each doubles the places to look in. */
  digitSteps: 5,
  patternLength: 2 ** 16,
} as const;

/** What is wrong with a query, and not with the store. */
export const refusal = (message: string, details?: DiagnosticDetails): DiagnosticError =>
  problem('invalid-query', message, details);

export function keepWithin(limit: keyof typeof QUERY_LIMITS, amount: number, what: string): void {
  if (amount <= QUERY_LIMITS[limit]) return;
  throw refusal(`${what} exceeds the limit of ${QUERY_LIMITS[limit].toLocaleString('en-US')}`);
}
