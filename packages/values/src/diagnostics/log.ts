import type { Diagnostic } from './diagnostic.ts';

/** Puppet's levels, from the least severe. */
export const LOG_LEVELS = ['debug', 'info', 'notice', 'warning', 'err', 'alert', 'emerg', 'crit'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export interface LogEntry {
  readonly level: LogLevel;
  readonly message: string;
  /** Who speaks: a resource path such as `/Stage[main]/Main/File[/a]/ensure`, or `Scope(Class[main])`. */
  readonly source?: string | undefined;
  /** Present when the entry has a place in a file; `message` is then the diagnostic's. */
  readonly diagnostic?: Diagnostic | undefined;
}

export type Log = (entry: LogEntry) => void;

export const logEntryOf = (diagnostic: Diagnostic): LogEntry => ({
  level: diagnostic.severity === 'error' ? 'err' : 'warning',
  message: diagnostic.message,
  diagnostic,
});
