import { problem, type DiagnosticError } from '@bunraku/values';

/** Set far above real use: they turn runaway code into a refusal that names the cause. */
export const LIMITS = {
  /** Functions, lambdas, templates and included classes, one inside another. */
  callDepth: 400,
  /** Defined types that declare defined types. */
  generations: 1000,
  resources: 500_000,
  arrayLength: 10_000_000,
  stringLength: 2 ** 27,
} as const;

export const limitExceeded = (what: string, limit: number): DiagnosticError =>
  problem('limit-exceeded', `${what} exceeds the limit of ${limit.toLocaleString('en-US')}`);
