/** Ruby's `Time#strftime`. */
import { problem } from '../diagnostics/diagnostic.ts';
import { MAX_FIELD_WIDTH } from '../limits.ts';
import { COMPOSITES, millisecondsAt, MONTHS, WEEKDAYS } from './calendar.ts';
import { SECOND, type TimeValue } from './time-value.ts';

const DAY = 86_400_000;

const dayOfYear = (date: Date): number =>
  Math.floor((date.getTime() - millisecondsAt(date.getUTCFullYear(), 1, 1)) / DAY);

const daysSinceMonday = (date: Date): number => (date.getUTCDay() + 6) % 7;

/** The Thursday of a week decides which year the week belongs to. */
const thursdayOf = (date: Date): Date => new Date(date.getTime() + (3 - daysSinceMonday(date)) * DAY);

const clockHour = (date: Date): number => date.getUTCHours() % 12 || 12;

/** A number, its usual width and what it is padded with. */
const NUMBERS: Readonly<Record<string, readonly [(date: Date) => number, number, string?]>> = {
  Y: [(date) => date.getUTCFullYear(), 4],
  C: [(date) => Math.floor(date.getUTCFullYear() / 100), 2],
  y: [(date) => date.getUTCFullYear() % 100, 2],
  m: [(date) => date.getUTCMonth() + 1, 2],
  d: [(date) => date.getUTCDate(), 2],
  e: [(date) => date.getUTCDate(), 2, ' '],
  j: [(date) => dayOfYear(date) + 1, 3],
  H: [(date) => date.getUTCHours(), 2],
  k: [(date) => date.getUTCHours(), 2, ' '],
  I: [clockHour, 2],
  l: [clockHour, 2, ' '],
  M: [(date) => date.getUTCMinutes(), 2],
  S: [(date) => date.getUTCSeconds(), 2],
  u: [(date) => daysSinceMonday(date) + 1, 1],
  w: [(date) => date.getUTCDay(), 1],
  G: [(date) => thursdayOf(date).getUTCFullYear(), 4],
  g: [(date) => thursdayOf(date).getUTCFullYear() % 100, 2],
  V: [(date) => Math.floor(dayOfYear(thursdayOf(date)) / 7) + 1, 2],
  U: [(date) => Math.floor((dayOfYear(date) + 7 - date.getUTCDay()) / 7), 2],
  W: [(date) => Math.floor((dayOfYear(date) + 7 - daysSinceMonday(date)) / 7), 2],
};

const WORDS: Readonly<Record<string, (date: Date) => string>> = {
  B: (date) => MONTHS[date.getUTCMonth()]!,
  b: (date) => MONTHS[date.getUTCMonth()]!.slice(0, 3),
  h: (date) => MONTHS[date.getUTCMonth()]!.slice(0, 3),
  A: (date) => WEEKDAYS[date.getUTCDay()]!,
  a: (date) => WEEKDAYS[date.getUTCDay()]!.slice(0, 3),
  p: (date) => (date.getUTCHours() < 12 ? 'AM' : 'PM'),
  P: (date) => (date.getUTCHours() < 12 ? 'am' : 'pm'),
  n: () => '\n',
  t: () => '\t',
  '%': () => '%',
};

function pad(text: string, flags: string, width: number, usual: string): string {
  if (flags.includes('-')) return text;
  const filler = flags.replace(/[^0_]/g, '').at(-1)?.replace('_', ' ') ?? usual;
  const sign = filler === '0' ? /^[-+]?/.exec(text)![0] : '';
  return sign + text.slice(sign.length).padStart(width - sign.length, filler);
}

/** `offset` is undefined for UTC itself, which the flag `-` writes as -00:00, as RFC 3339 does an unknown offset. */
function formatOffset(offset: number | undefined, colons: number, flags: string, width: number): string {
  const size = Math.abs(offset ?? 0);
  const [hours = '', ...rest] = [size / 3600, (size / 60) % 60, size % 60].map((part) => String(Math.floor(part)));
  const count = colons === 3 ? (size % 3600 === 0 ? 0 : 1) : colons === 2 ? 2 : 1;
  const tail = rest
    .slice(0, count)
    .map((part) => (colons > 0 ? ':' : '') + part.padStart(2, '0'))
    .join('');
  const sign = (offset === undefined ? flags.includes('-') : offset < 0) ? '-' : '+';
  const room = Math.max(3, width - tail.length);
  const hasBlanks = /_[^-0]*$/.test(flags);
  return (hasBlanks ? (sign + hours).padStart(room) : sign + hours.padStart(room - 1, '0')) + tail;
}

/** `offset` is in seconds east of Greenwich; without one the time is in UTC, the only zone that `%Z` names. */
export function strftime(time: TimeValue, format: string, offset?: number): string {
  const date = new Date((Number(time.wholeSeconds) + (offset ?? 0)) * 1000);
  if (Number.isNaN(date.getTime()))
    throw problem('invalid-format', 'The Timestamp is too far from the present to print');
  return format.replace(
    /%([-0^#_]*)(\d*)(?:(:{0,3})z|(?:E(?=[cCxXyY])|O(?=[deHkIlmMSuUVwWy]))?([a-zA-Z%]))|%$/g,
    (directive, flags: string, digits: string, colons: string | undefined, letter: string) => {
      if (directive === '%') throw problem('invalid-format', `The format '${format}' ends in an incomplete %`);
      const width = digits === '' ? undefined : Number(digits);
      if ((width ?? 0) > MAX_FIELD_WIDTH) throw problem('invalid-format', `The width in ${directive} is too large`);
      if (colons !== undefined) return formatOffset(offset, colons.length, flags, width ?? 0);
      if (letter === 's') return pad(String(time.wholeSeconds), flags, width ?? 1, '0');
      if (letter === 'L' || letter === 'N') {
        const count = width ?? (letter === 'L' ? 3 : 9);
        const fraction = String(time.nanoseconds - time.wholeSeconds * SECOND).padStart(9, '0');
        return fraction.slice(0, count).padEnd(count, '0');
      }
      const [read, usualWidth = 0, filler = '0'] = NUMBERS[letter] ?? [];
      if (read) return pad(String(read(date)), flags, width ?? usualWidth + (read(date) < 0 ? 1 : 0), filler);
      const composite = COMPOSITES[letter];
      const zone = letter === 'Z' ? (offset === undefined ? 'UTC' : '') : undefined;
      let text = composite ? strftime(time, composite, offset) : (zone ?? WORDS[letter]?.(date));
      if (text === undefined) return directive;
      if (text === '') return text;
      const swapsCase = flags.includes('#') && !composite;
      if (swapsCase && /[pZ]/.test(letter)) text = text.toLowerCase();
      else if (swapsCase || flags.includes('^')) text = text.toUpperCase();
      return pad(text, flags, width ?? 0, ' ');
    },
  );
}
