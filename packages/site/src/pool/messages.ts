import type { MessagePort } from 'node:worker_threads';
import { DiagnosticError, messageOf, type Diagnostic } from '@bunraku/values';

/** What every worker is started with, beside its own settings. */
export interface WorkerData<Settings> {
  readonly settings: Settings;
  /** Carries the answers to a worker's questions; `answered` is raised after each. */
  readonly answers: MessagePort;
  readonly answered: Int32Array;
}

export interface Child {
  readonly pid: number;
}

/** Only plain data crosses threads, so an error does as a diagnostic, or as its stack if it is a fault of ours. */
export type Settled<Result> =
  | { readonly result: Result }
  | { readonly diagnostic: Diagnostic }
  | { readonly fault: string };

export type WorkerMessage<Result, Question> =
  | { readonly kind: 'ready' }
  | { readonly kind: 'done'; readonly outcome: Settled<Result> }
  | { readonly kind: 'question'; readonly question: Question }
  | { readonly kind: 'child-started' | 'child-stopped'; readonly child: Child };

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
