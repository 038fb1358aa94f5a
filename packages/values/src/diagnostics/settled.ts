import { DiagnosticError, messageOf, type Diagnostic } from './diagnostic.ts';

/** Only plain data crosses threads, so an error does as a diagnostic, or as its stack if it is a fault of ours. */
export type Settled<Result> =
  | { readonly result: Result }
  | { readonly diagnostic: Diagnostic }
  | { readonly fault: string };

export function settleError(error: unknown): Settled<never> {
  if (error instanceof DiagnosticError) return { diagnostic: error.diagnostic };
  return { fault: (error instanceof Error && error.stack) || messageOf(error) };
}

export function settle<Result>(task: () => Result): Settled<Result> {
  try {
    return { result: task() };
  } catch (error) {
    return settleError(error);
  }
}

export function unsettle<Result>(outcome: Settled<Result>): Result {
  if ('result' in outcome) return outcome.result;
  if ('diagnostic' in outcome) throw new DiagnosticError(outcome.diagnostic);
  throw Object.assign(new Error(outcome.fault.split('\n', 1)[0]), { stack: outcome.fault });
}
