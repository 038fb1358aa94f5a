import vm from 'node:vm';
import { problem, type DiagnosticError } from '@bunraku/values';

/** The evaluator watches the clock too, and gets the first chance because it can name a line. */
const GRACE_MS = 1000;
const MAX_TIMEOUT_MS = 2 ** 32 - 1;

export const timeLimitExceeded = (seconds: number, hint = 'The setting is compile_timeout.'): DiagnosticError =>
  problem('compile-timeout', `The compile took longer than its limit of ${seconds} second${seconds === 1 ? '' : 's'}`, {
    hint,
  });

let caller: { readonly script: vm.Script; readonly context: vm.Context } | undefined;

/**
 * Stops work that never looks at the clock, such as a regular expression that backtracks. No `finally` runs in what
 * is stopped, so `discard` must drop whatever it may have left half done.
 */
export function withinTimeLimit<Result>(seconds: number, work: () => Result, discard: () => void): Result {
  if (seconds === 0) return work();
  const { script, context } = (caller ??= { script: new vm.Script('work()'), context: vm.createContext() });
  context.work = work;
  try {
    const timeout = Math.min(Math.ceil(seconds * 1000) + GRACE_MS, MAX_TIMEOUT_MS);
    return script.runInContext(context, { timeout, displayErrors: false }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    discard();
    throw timeLimitExceeded(seconds, 'Look for a regular expression that backtracks. The setting is compile_timeout.');
  } finally {
    context.work = undefined;
  }
}
