/** What formatting and parsing a Timestamp share. */
import { problem } from '../diagnostics/diagnostic.ts';

export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

/** Directives that stand for several others. */
export const COMPOSITES: Readonly<Record<string, string>> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  r: '%I:%M:%S %p',
  R: '%H:%M',
  T: '%H:%M:%S',
  v: '%e-%^b-%Y',
  x: '%m/%d/%y',
  X: '%H:%M:%S',
};

/** Hours east of Greenwich, for the abbreviations that Ruby reads the same way. */
const ZONES: readonly (readonly [number, string])[] = [
  [-12, 'y idlw'],
  [-11, 'x nt'],
  [-10, 'w hst hast ahst'],
  [-9, 'v akst hadt hdt yst'],
  [-8, 'u pst akdt ydt'],
  [-7, 't mst pdt'],
  [-6, 's cst mdt'],
  [-5, 'r est cdt'],
  [-4, 'q ast edt clt'],
  [-3.5, 'nst'],
  [-3, 'p adt art brt clst'],
  [-2.5, 'ndt'],
  [-2, 'o brst'],
  [-1, 'n'],
  [0, 'z ut utc gmt wet'],
  [1, 'a cet met mez bst wat west'],
  [2, 'b cest mest mesz eet cat sast'],
  [3, 'c eest eat msk'],
  [4, 'd msd gst'],
  [5, 'e pkt'],
  [5.5, 'ist'],
  [6, 'f'],
  [7, 'g ict wib'],
  [8, 'h hkt sgt awst pht'],
  [9, 'i jst kst'],
  [9.5, 'acst'],
  [10, 'k aest'],
  [10.5, 'acdt'],
  [11, 'l aedt'],
  [12, 'm nzst nzt idle'],
  [13, 'nzdt'],
];

/** Seconds east of Greenwich for `+02:00`, `-0330`, `GMT+1`, `CET`, or `current` for this machine's zone. */
export function offsetOfZone(zone: string): number {
  const name = zone.toLowerCase();
  if (name === 'current') return -60 * new Date().getTimezoneOffset();
  const [, sign, hours, minutes = 0, seconds = 0] =
    /^(?:gmt|utc?)?([-+])(\d\d?)(?::?(\d\d)(?::?(\d\d))?)?$/.exec(name) ?? [];
  if (sign) return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  const known = ZONES.find(([, names]) => names.split(' ').includes(name));
  if (known) return known[0] * 3600;
  throw problem('invalid-timezone', `Illegal timezone '${zone}'`, {
    hint: "Give an offset such as '+02:00', an abbreviation such as 'CET', or 'current'.",
  });
}

/** Midnight UTC. Unlike `Date.UTC`, it takes the years 0 to 99 as they are. */
export const millisecondsAt = (year: number, month: number, day: number): number =>
  new Date(0).setUTCFullYear(year, month - 1, day);
