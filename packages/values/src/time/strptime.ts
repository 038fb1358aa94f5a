/** Ruby's `DateTime._strptime`, as far as Puppet uses what it reads. */
import { COMPOSITES, MONTHS, WEEKDAYS } from './calendar.ts';

export interface TimeFields {
  year?: number;
  month?: number;
  day?: number;
  hour?: number;
  minute?: number;
  second?: number;
  nanosecond?: number;
  isAfternoon?: boolean;
  zone?: string;
}

/** A directive's pattern, and how it fills in the fields; `false` refuses a value out of range. */
type Reader = readonly [pattern: string, store?: (text: string, fields: TimeFields) => unknown];

type NumberField = 'month' | 'day' | 'hour' | 'minute' | 'second';

const numberIn = (field: NumberField, min: number, max: number): Reader => [
  field === 'day' || field === 'hour' ? ' \\d|\\d\\d?' : '\\d\\d?',
  (text, fields) => (fields[field] = Number(text)) >= min && Number(text) <= max,
];

const namesPattern = (names: readonly string[]): string =>
  [...names, ...names.map((name) => name.slice(0, 3))].join('|');

function readerOf(letter: string, isBeforeNumber: boolean): Reader | undefined {
  const digits = (count: number): string => (isBeforeNumber ? `\\d{1,${count}}` : '\\d+');
  const readers: [letters: string, Reader][] = [
    ['Y', [`[-+]?${digits(4)}`, (text, fields) => (fields.year = Number(text))]],
    ['y', ['\\d\\d?', (text, fields) => (fields.year = Number(text) + (Number(text) < 69 ? 2000 : 1900))]],
    ['m', numberIn('month', 1, 12)],
    ['de', numberIn('day', 1, 31)],
    ['Hk', numberIn('hour', 0, 24)],
    ['Il', numberIn('hour', 1, 12)],
    ['M', numberIn('minute', 0, 59)],
    ['S', numberIn('second', 0, 60)],
    [
      'LN',
      [digits(letter === 'L' ? 3 : 9), (text, fields) => (fields.nanosecond = Number(text.padEnd(9, '0').slice(0, 9)))],
    ],
    [
      'Bbh',
      [
        namesPattern(MONTHS),
        (text, fields) => (fields.month = MONTHS.findIndex((name) => name.toLowerCase().startsWith(text)) + 1),
      ],
    ],
    ['pP', ['[ap](?:m|\\.m\\.)', (text, fields) => void (fields.isAfternoon = text.startsWith('p'))]],
    ['zZ', ['(?:gmt|utc?)?[-+]\\d+(?::\\d+){0,2}|[a-z]+\\b', (text, fields) => (fields.zone = text)]],
    // Puppet reads these and then makes no use of them.
    ['Aa', [namesPattern(WEEKDAYS)]],
    ['j', ['\\d{1,3}']],
    ['UWV', ['\\d\\d?']],
    ['uw', ['\\d']],
    ['nt', ['\\s*']],
    ['%', ['%']],
  ];
  return readers.find(([letters]) => letters.includes(letter))?.[1];
}

/** Undefined unless the whole text fits the format. */
export function strptime(text: string, format: string): TimeFields | undefined {
  const expanded = format.replace(/%(.)/g, (directive, letter: string) => COMPOSITES[letter] ?? directive);
  const fields: TimeFields = {};
  let at = 0;
  for (const { 0: token, 1: letter, index } of expanded.matchAll(/%[-0^#_]?:*([a-zA-Z%])|[^]/g)) {
    const isBeforeNumber = /^(?:\d|%[CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy])/.test(expanded.slice(index + token.length));
    const literal: Reader = [/\s/.test(token) ? '\\s*' : token.replace(/\W/, '\\$&')];
    const [pattern, store] = (letter ? readerOf(letter, isBeforeNumber) : literal) ?? ['(?!)'];
    const found = new RegExp(`^(?:${pattern})`, letter ? 'i' : '').exec(text.slice(at))?.[0];
    if (found === undefined || store?.(found.toLowerCase(), fields) === false) return undefined;
    at += found.length;
  }
  if (fields.isAfternoon !== undefined && fields.hour !== undefined) {
    fields.hour = (fields.hour % 12) + (fields.isAfternoon ? 12 : 0);
  }
  return at === text.length ? fields : undefined;
}
