import { type Value } from '@bunraku/values';
import { refusal } from '../limits.ts';
import { shown } from './field.ts';

/** ISO 8601, with or without its punctuation, cut short anywhere. */
const ISO =
  /^(\d{4})(?:-?(\d\d)(?:-?(\d\d)(?:[T ](\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)?(?:Z|([-+]\d\d)(?::?(\d\d))?)?)?)?)?$/;
const MAIL = /^\w{3}, \d\d? \w{3} \d{4} \d\d:\d\d:\d\d (?:[-+]\d{4}|GMT|UTC)$/;

function parse(text: string): number {
  if (MAIL.test(text)) return Date.parse(text);
  const parts = ISO.exec(text);
  if (!parts) return Number.NaN;
  const [, year, month = '01', day = '01', hour = '00', minute = '00', second = '00', fraction = '0'] = parts;
  const [date, zone] = [`${year}-${month}-${day}`, `${parts[8] ?? '+00'}:${parts[9] ?? '00'}`];
  // JavaScript reads 30 February as a day in March.
  if (new Date(date).getUTCDate() !== Number(day)) return Number.NaN;
  return Date.parse(`${date}T${hour}:${minute}:${second}.${fraction}${zone}`);
}

/** In milliseconds since 1970. A time without a zone is in UTC. */
export function readTime(value: Value): number {
  const time = typeof value === 'string' ? parse(value) : value;
  if (typeof time === 'number' && !Number.isNaN(time)) return time;
  throw refusal(`${shown(value)} is not a valid timestamp`, { hint: 'Write it like "2024-02-29T09:00:00Z".' });
}
