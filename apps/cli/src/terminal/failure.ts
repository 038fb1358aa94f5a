import { DiagnosticError, logEntryOf, messageOf, type LogEntry } from '@bunraku/values';

/** What to tell the user of an error that ended a command. A stack trace is shown only on request. */
export function describeFailure(error: unknown, trace: boolean): LogEntry {
  if (error instanceof DiagnosticError) return logEntryOf(error.diagnostic);
  if (trace && error instanceof Error) return { level: 'err', message: error.stack ?? error.message };
  const fromSystem = error instanceof Error && 'syscall' in error;
  const advice = fromSystem ? '' : '\n  This is a fault in bunraku. Run again with --trace to see where.';
  return { level: 'err', message: messageOf(error) + advice };
}
