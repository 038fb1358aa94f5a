import { problem } from '../diagnostics/diagnostic.ts';
import { millisecondsAt, offsetOfZone } from './calendar.ts';
import { strftime } from './strftime.ts';
import { strptime } from './strptime.ts';
import { SECOND, TimeValue, truncate } from './time-value.ts';

const ZONELESS_FORMATS = ['%FT%T.%N', '%FT%T', '%F %T.%N', '%F %T', '%F'];

/** A moment, in nanoseconds since 1970 UTC. */
export class Timestamp extends TimeValue {
  static now(): Timestamp {
    return new Timestamp(BigInt(Date.now()) * 1_000_000n);
  }

  /** Tries each format in turn. `zone` is for text that names none; UTC by default. */
  static parse(text: string, formats?: readonly string[], zone?: string): Timestamp {
    formats ??= zone ? ZONELESS_FORMATS : [...ZONELESS_FORMATS.map((format) => `${format} %Z`), ...ZONELESS_FORMATS];
    for (const format of formats) {
      const fields = strptime(text, format);
      if (fields?.year === undefined) continue;
      if (zone && fields.zone) {
        throw problem('invalid-conversion', `'${text}' names its own timezone, so another cannot be given as well`);
      }
      const { year, month = 1, day = 1, hour = 0, minute = 0, second = 0, nanosecond = 0 } = fields;
      const offset = offsetOfZone(zone ?? fields.zone ?? 'UTC');
      const seconds = millisecondsAt(year, month, day) / 1000 + hour * 3600 + minute * 60 + second - offset;
      return new Timestamp(truncate(seconds) * SECOND + BigInt(nanosecond));
    }
    throw problem(
      'invalid-conversion',
      `Unable to parse '${text}' as a Timestamp in the format ${formats.join(' or ')}`,
    );
  }

  get typeName(): 'Timestamp' {
    return 'Timestamp';
  }

  format(format: string, zone?: string): string {
    return strftime(this, format, zone ? offsetOfZone(zone) : undefined);
  }

  toString(): string {
    return this.format('%FT%T.%N %Z');
  }
}
