import { problem, type DiagnosticError } from './diagnostics/diagnostic.ts';

/** How large one value may grow. An array that holds another twice is small until it is spelt out, so both count. */
export const VALUE_LIMITS = { elements: 10_000_000, stringLength: 2 ** 27 } as const;

export const MAX_FIELD_WIDTH = 1_000_000;

export const limitExceeded = (what: string, limit: number): DiagnosticError =>
  problem('limit-exceeded', `${what} exceeds the limit of ${limit.toLocaleString('en-US')}`);

export function withinStringLimit(text: string): string {
  if (text.length <= VALUE_LIMITS.stringLength) return text;
  throw limitExceeded('The length of a string', VALUE_LIMITS.stringLength);
}
