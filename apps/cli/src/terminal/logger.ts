import fs from 'node:fs';
import path from 'node:path';
import { LOG_LEVELS, problem, renderDiagnostic, type Log, type LogEntry, type LogLevel } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { painter, type Paint } from './output.ts';

const LEVELS: Record<LogLevel, { readonly label: string; readonly style?: Parameters<Paint>[0] }> = {
  debug: { label: 'Debug', style: 'cyan' },
  info: { label: 'Info', style: 'green' },
  notice: { label: 'Notice' },
  warning: { label: 'Warning', style: 'yellow' },
  err: { label: 'Error', style: 'red' },
  alert: { label: 'Alert', style: 'red' },
  emerg: { label: 'Emergency', style: 'red' },
  crit: { label: 'Critical', style: 'red' },
};

const isAtLeast = (level: LogLevel, least: LogLevel): boolean => LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(least);

/** The least severe level that the settings show. */
export function logLevel(settings: Settings): LogLevel {
  if (settings.get('debug')) return 'debug';
  const level = settings.get('log_level');
  return settings.get('verbose') && level !== 'debug' ? 'info' : level;
}

function format({ level, source, message, diagnostic }: LogEntry): string {
  const speaker = source === undefined ? '' : `${source}: `;
  return `${LEVELS[level].label}: ${speaker}${diagnostic ? renderDiagnostic(diagnostic) : message}`;
}

/** Logs as `Notice: source: message`. Warnings and worse always go to standard error. */
export function terminalLog(settings: Settings, noticesToStdout: boolean): Log {
  const paintFor = new Map<NodeJS.WriteStream, Paint>(
    [process.stdout, process.stderr].map((stream) => [stream, painter(settings, stream)]),
  );
  return (entry) => {
    const stream = noticesToStdout && !isAtLeast(entry.level, 'warning') ? process.stdout : process.stderr;
    const { style } = LEVELS[entry.level];
    stream.write(`${style ? paintFor.get(stream)!(style, format(entry)) : format(entry)}\n`);
  };
}

function fileLog(file: string): Log {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  // Opened for each entry, so that the file can be rotated under a running agent.
  return (entry) => {
    const line = `${new Date().toISOString()} ${format(entry)}\n`;
    try {
      fs.appendFileSync(file, line, { mode: 0o640 });
    } catch {
      process.stderr.write(`Cannot write to ${file}: ${line}`);
    }
  };
}

/** The log that the settings ask for. */
export function createLog(settings: Settings, noticesToStdout: boolean): Log {
  const least = logLevel(settings);
  const destination = settings.get('logdest');
  if (destination === 'syslog') {
    throw problem('bad-setting', 'logdest = syslog is not supported', { hint: 'Under systemd, use console.' });
  }
  const write =
    destination === 'console'
      ? terminalLog(settings, noticesToStdout)
      : fileLog(path.resolve(settings.get('logdir'), destination));
  return (entry) => {
    if (isAtLeast(entry.level, least)) write(entry);
  };
}
