/** A stored run as text. All of it is a node's own word, and must not be able to steer the terminal. */
import type { RunSummary } from '@bunraku/store';
import { ERROR_LEVELS, type Change, type LogLine, type ReportDetail } from '@bunraku/store/light';
import { counted } from '../terminal/output.ts';
import { visible } from '../terminal/visible.ts';

export const timeOf = (time: number | null): string | null =>
  time === null ? null : new Date(time).toISOString().replace(/\.\d+/, '');

const shown = (text: string): string => text.trimEnd().split(/\r?\n/).map(visible).join('\n    ');

function changeLine({ resource, property, message, corrective, file, line }: Change): string {
  const place = file === undefined ? '' : `\nat ${file}${line === undefined ? '' : `:${line}`}`;
  return `${resource}${property ? ` ${property}` : ''}: ${message.trimEnd()}${corrective ? ' (corrective)' : ''}${place}`;
}

const logLine = ({ source, message }: LogLine): string =>
  source === 'Puppet' || !source ? message : `${source}: ${message}`;

const section = (title: string, lines: readonly string[]): string[] =>
  lines.length === 0 ? [] : ['', `${title}:`, ...lines.map((line) => `  ${shown(line)}`)];

export function outcomeOf(run: RunSummary): string {
  const marks = [
    run.status,
    run.noop && 'noop',
    run.noopPending && 'changes pending',
    run.cachedCatalog && 'cached catalog',
  ];
  const counts = Object.entries({ failed: run.failed, skipped: run.skipped, changed: run.changed })
    .filter(([, total]) => total > 0)
    .map(([name, total]) => `, ${total} ${name}`);
  const size = `${counted(run.resources, 'resource')}${counts.join('')}`;
  return visible(`${marks.filter(Boolean).join(', ')} (${size}, ${run.seconds.toFixed(1)} s)`);
}

/** What went wrong comes first. */
export function runText(
  run: RunSummary,
  { changes, skipped, logs, configurationVersion }: ReportDetail,
  wholeLog: boolean,
): string {
  const withStatus = (status: string): Change[] => changes.filter((change) => change.status === status);
  const failures = withStatus('failure');
  const told = new Set(failures.map((failure) => failure.message));
  const errors = logs.filter(({ level, message }) => ERROR_LEVELS.has(level) && !told.has(message));
  const warnings = logs.filter(
    ({ level, message }) => level === 'warning' && !message.startsWith('Skipping because of'),
  );
  const version = configurationVersion === undefined ? '' : `, version ${configurationVersion}`;
  return [
    `${visible(run.node)}: ${outcomeOf(run)}`,
    visible(`Received ${timeOf(run.receivedAt)}, environment ${run.environment}${version}`),
    ...section('Failed', failures.map(changeLine)),
    ...section('Errors', errors.map(logLine)),
    ...section('Warnings', warnings.map(logLine)),
    ...section('Skipped', skipped),
    ...section('Changed', withStatus('success').map(changeLine)),
    ...section('Would change', withStatus('noop').map(changeLine)),
    ...section('Log', wholeLog ? logs.map((entry) => `${entry.level}: ${logLine(entry)}`) : []),
  ].join('\n');
}
