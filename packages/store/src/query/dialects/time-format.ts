/** PostgreSQL's `to_char` of a time in UTC, for SQLite. */
const DAY_MS = 86_400_000;
const JULIAN_DAY_OF_1970 = 2_440_588;
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const NUMERALS = 'I II III IV V VI VII VIII IX X XI XII'.split(' ');

const dayOfYear = (time: Date): number => Math.floor((+time - Date.UTC(time.getUTCFullYear(), 0)) / DAY_MS) + 1;
const weekday = (time: Date): number => time.getUTCDay() || 7;
/** It settles the year and number of an ISO week. */
const thursday = (time: Date): Date => new Date(+time + (4 - weekday(time)) * DAY_MS);
const isoWeek = (time: Date): number => Math.ceil(dayOfYear(thursday(time)) / 7);
const hour12 = (time: Date): number => time.getUTCHours() % 12 || 12;
const secondOfDay = (time: Date): number => Math.floor((+time % DAY_MS) / 1000);

type Part<Result> = readonly [width: number, read: (time: Date) => Result];

const years = (names: string, read: (time: Date) => number): [string, Part<number>][] =>
  [1, 2, 3, 4].map((width) => [names.slice(0, width), [width, (time) => read(time) % 10 ** width]]);

const NUMBERS: Readonly<Record<string, Part<number>>> = {
  ...Object.fromEntries(years('YYYY', (time) => time.getUTCFullYear())),
  ...Object.fromEntries(years('IYYY', (time) => thursday(time).getUTCFullYear())),
  ...Object.fromEntries(
    [1, 2, 3, 4, 5, 6].map((width): [string, Part<number>] => [
      `FF${width}`,
      [width, (time) => Math.floor((time.getUTCMilliseconds() * 10 ** width) / 1000)],
    ]),
  ),
  CC: [2, (time) => Math.ceil(time.getUTCFullYear() / 100)],
  Q: [1, (time) => Math.floor(time.getUTCMonth() / 3) + 1],
  MM: [2, (time) => time.getUTCMonth() + 1],
  WW: [2, (time) => Math.ceil(dayOfYear(time) / 7)],
  IW: [2, isoWeek],
  W: [1, (time) => Math.ceil(time.getUTCDate() / 7)],
  J: [1, (time) => Math.floor(+time / DAY_MS) + JULIAN_DAY_OF_1970],
  DDD: [3, dayOfYear],
  IDDD: [3, (time) => (isoWeek(time) - 1) * 7 + weekday(time)],
  DD: [2, (time) => time.getUTCDate()],
  D: [1, (time) => time.getUTCDay() + 1],
  ID: [1, weekday],
  HH24: [2, (time) => time.getUTCHours()],
  HH12: [2, hour12],
  HH: [2, hour12],
  MI: [2, (time) => time.getUTCMinutes()],
  SS: [2, (time) => time.getUTCSeconds()],
  SSSS: [1, secondOfDay],
  SSSSS: [1, secondOfDay],
  MS: [3, (time) => time.getUTCMilliseconds()],
  US: [6, (time) => time.getUTCMilliseconds() * 1000],
};

const always = (text: string): Part<string> => [0, () => text];
const half: Part<string> = [0, (time) => (time.getUTCHours() < 12 ? 'AM' : 'PM')];
const dottedHalf: Part<string> = [0, (time) => half[1](time).replaceAll(/./g, '$&.')];

const WORDS: Readonly<Record<string, Part<string>>> = {
  Month: [9, (time) => MONTHS[time.getUTCMonth()]!],
  Mon: [0, (time) => MONTHS[time.getUTCMonth()]!.slice(0, 3)],
  Day: [9, (time) => DAYS[time.getUTCDay()]!],
  Dy: [0, (time) => DAYS[time.getUTCDay()]!.slice(0, 3)],
  RM: [4, (time) => NUMERALS[time.getUTCMonth()]!],
  'Y,YYY': [0, (time) => time.getUTCFullYear().toLocaleString('en-US')],
  AM: half,
  PM: half,
  'A.M.': dottedHalf,
  'P.M.': dottedHalf,
  ...Object.fromEntries(['AD', 'BC'].map((name) => [name, always('AD')])),
  ...Object.fromEntries(['A.D.', 'B.C.'].map((name) => [name, always('A.D.')])),
  TZ: always('UTC'),
  TZH: always('+00'),
  TZM: always('00'),
  OF: always('+00'),
  FX: always(''),
};

/** Each name in each case in which it may be written. */
const NAMES = new Map(
  [...Object.keys(NUMBERS), ...Object.keys(WORDS)].flatMap((name) =>
    [name.toLowerCase(), name.toUpperCase(), name].map((written) => [written, name] as const),
  ),
);
const longestFirst = [...NAMES.keys()].toSorted((one, other) => other.length - one.length);
const PIECE = new RegExp(
  String.raw`"((?:[^"\\]|\\.)*)"?|\\(")|(FM|fm|TM|tm)?(${longestFirst.join('|').replaceAll('.', '\\.')})(TH|th)?`,
  'gs',
);

const ordinal = (number: number): string =>
  (Math.floor(number / 10) % 10 !== 1 && ['', 'st', 'nd', 'rd'][number % 10]) || 'th';

export function formatTime(milliseconds: number, format: string): string {
  const time = new Date(milliseconds);
  return format.replaceAll(PIECE, (_piece, ...[quoted, quote, prefix, written, suffix]: (string | undefined)[]) => {
    if (written === undefined) return quote ?? quoted!.replaceAll(/\\(.)/gs, '$1');
    const name = NAMES.get(written)!;
    if (NUMBERS[name]) {
      const [width, read] = NUMBERS[name];
      const padded = prefix?.toUpperCase() !== 'FM' || /^(?:MS|US|FF)/.test(name);
      const ending = suffix ? ordinal(read(time)) : '';
      return String(read(time)).padStart(padded ? width : 0, '0') + (suffix === 'TH' ? ending.toUpperCase() : ending);
    }
    const [width, read] = WORDS[name]!;
    const word = read(time).padEnd(prefix ? 0 : width);
    if (written === name) return word;
    return written === name.toLowerCase() ? word.toLowerCase() : word.toUpperCase();
  });
}
