// crontab(5), with the comments by which Puppet names jobs, so that a crontab can pass between the two.
import { listField, requiredField } from './flat-file.ts';
import type { Entry, Fields, Row } from './record-tables.ts';

export const TIME_FIELDS = ['minute', 'hour', 'monthday', 'month', 'weekday'] as const;
export const SETTING = /^\s*\w+\s*=/;

const NAME_MARK = '# Puppet Name: ';
const UNNAMED = 'unmanaged:';

export const isUnnamed = (name: string): boolean => name.startsWith(UNNAMED);

function parseJob(line: string): Fields | undefined {
  const [, special, schedule, command] = /^\s*(?:@(\w+)|(-?[\d*~]\S*(?:\s+\S+){4}))\s+(\S.*)$/s.exec(line) ?? [];
  if (command === undefined) return undefined;
  const times = schedule?.split(/\s+/) ?? [];
  const fields = TIME_FIELDS.map((field, at) => [field, (times[at] ?? '*') === '*' ? [] : times[at]?.split(',')]);
  return { command, special: special ?? '', ...Object.fromEntries(fields) };
}

/** The settings between a name and its job belong to that job. */
export function parseCrontab(lines: readonly string[], user: string): Row[] {
  const rows: Row[] = [];
  const repeats = new Map<string, number>();
  /** A name that still waits for its job, and the settings since. */
  let pending: string[] = [];
  for (const line of lines) {
    const fields = parseJob(line);
    if (line.trimStart().startsWith(NAME_MARK)) {
      rows.push(...pending);
      pending = [line];
    } else if (fields) {
      const [heading, ...environment] = pending;
      const stem = `${UNNAMED}${user}:${String(fields.command).replace(/\s+/g, '_')}`;
      if (heading === undefined) repeats.set(stem, (repeats.get(stem) ?? 0) + 1);
      const name = heading?.trim().slice(NAME_MARK.length) ?? `${stem}-${repeats.get(stem)}`;
      rows.push({ name, fields: { ...fields, environment } });
      pending = [];
    } else {
      (pending.length > 0 && SETTING.test(line) ? pending : rows).push(line);
    }
  }
  return [...rows, ...pending];
}

export function printJob(entry: Entry): string {
  const times = TIME_FIELDS.map((field) => listField(entry, field).join() || '*');
  const schedule = entry.fields.special ? `@${requiredField(entry, 'special')}` : times.join(' ');
  const heading = isUnnamed(entry.name) ? [] : [NAME_MARK + entry.name];
  return [...heading, ...listField(entry, 'environment'), `${schedule} ${requiredField(entry, 'command')}`].join('\n');
}
