/** `new` for Binary, Timespan, Timestamp, SemVer, SemVerRange, URI and objects. */
import { problem } from '../diagnostics/diagnostic.ts';
import { Hash } from '../hash.ts';
import { Binary } from '../rich/binary.ts';
import { SemVerRange } from '../rich/semver-range.ts';
import { QUALIFIER, SemVer } from '../rich/semver.ts';
import { Uri, URI_PARTS } from '../rich/uri.ts';
import { nanosecondsIn } from '../time/time-value.ts';
import { Timespan } from '../time/timespan.ts';
import { Timestamp } from '../time/timestamp.ts';
import { T } from '../types/builders.ts';
import type { DataType } from '../types/data-type.ts';
import type { ObjectType } from '../types/objects.ts';
import { TIMESPAN_FIELDS, timespanFromFields } from '../types/rich.ts';
import { bytesOf } from '../text/bytes.ts';
import type { Value } from '../value.ts';
import { cannotConvert, orNamed, positional, type Constructor } from './constructor.ts';

function decode(text: string, format: string | null | undefined): Binary {
  if (format === '%s' || format === '%r') return new Binary(bytesOf(text));
  if (format === '%b') return new Binary(Buffer.from(text.replace(/[^A-Za-z\d+/=]/g, ''), 'base64'));
  const padded = text.includes('=') ? text : text.padEnd(Math.ceil(text.length / 4) * 4, '=');
  const standard = format === '%u' ? padded.replaceAll('-', '+').replaceAll('_', '/') : text;
  const bytes = Buffer.from(standard, 'base64');
  // The text is left out of the message: it is often a key.
  if (bytes.toString('base64') !== standard) throw problem('invalid-conversion', 'Binary.new got invalid base64');
  return new Binary(bytes);
}

export function binaryConstructors(): Constructor[] {
  const bytes = T.array(T.integerBetween(0, 255));
  return [
    ...orNamed(['value', 'format'], positional([T.string], [T.optional(T.enum('%b', '%u', '%B', '%s', '%r'))], decode)),
    ...orNamed(
      ['value'],
      positional([bytes], [], (values) => new Binary(Uint8Array.from(values as number[]))),
    ),
  ];
}

const timeFormats = (): DataType<string | readonly string[]> =>
  T.variant(T.stringOfLength(2), T.array(T.stringOfLength(2), 1));

const listOf = (formats: string | readonly string[] | undefined): readonly string[] | undefined =>
  typeof formats === 'string' ? [formats] : formats;

const optionalKeys = (keys: readonly string[], type: DataType): Record<string, DataType> =>
  Object.fromEntries(keys.map((key) => [`${key}?`, type]));

export function timespanConstructors(): Constructor[] {
  const fields = TIMESPAN_FIELDS.map(([name]) => name);
  const { integer } = T;
  return [
    positional([T.numeric], [], (seconds) => new Timespan(nanosecondsIn(seconds))),
    ...orNamed(
      ['string', 'format'],
      positional([T.nonEmptyString], [timeFormats()], (text, formats) => Timespan.parse(text, listOf(formats))),
    ),
    positional([integer, integer, integer, integer], [integer, integer, integer], (...counts) =>
      timespanFromFields(new Hash(counts.map((count, index) => [fields[index]!, count ?? 0]))),
    ),
    positional([T.struct({ 'negative?': T.boolean, ...optionalKeys(fields, integer) })], [], timespanFromFields),
  ];
}

export const timestampConstructors = (): Constructor[] => [
  positional([], [], () => Timestamp.now()),
  positional([T.numeric], [], (seconds) => new Timestamp(nanosecondsIn(seconds))),
  ...orNamed(
    ['string', 'format', 'timezone'],
    positional([T.nonEmptyString], [timeFormats(), T.nonEmptyString], (text, formats, zone) =>
      Timestamp.parse(text, listOf(formats), zone),
    ),
  ),
];

export function semVerConstructors(): Constructor[] {
  const count = T.integerBetween(0);
  const qualifier = T.pattern(`\\A${QUALIFIER}\\Z`);
  return [
    positional([T.string], [], (text) => {
      const version = SemVer.parse(text);
      if (version) return version;
      throw cannotConvert(text, 'a SemVer');
    }),
    ...orNamed(
      ['major', 'minor', 'patch', 'prerelease', 'build'],
      positional(
        [count, count, count],
        [qualifier, qualifier],
        (major, minor, patch, prerelease, build) =>
          new SemVer(Number(major), Number(minor), Number(patch), prerelease, build),
      ),
    ),
  ];
}

export function semVerRangeConstructors(): Constructor[] {
  const end = T.variant(T.default, T.semVer);
  const versionOf = (given: Value | undefined): SemVer | undefined => (given instanceof SemVer ? given : undefined);
  const between = (min?: Value, max?: Value, excludesMax?: Value): Value =>
    SemVerRange.between(versionOf(min), versionOf(max), excludesMax === true);
  return [
    positional([T.nonEmptyString], [], (text) => SemVerRange.parse(text)),
    positional([end, end], [T.boolean], between),
    positional([T.struct({ min: end, 'max?': end, 'exclude_max?': T.boolean })], [], (hash) =>
      between(hash.get('min'), hash.get('max'), hash.get('exclude_max')),
    ),
  ];
}

export function uriConstructors(): Constructor[] {
  const parts = T.struct({ ...optionalKeys(URI_PARTS, T.nonEmptyString), 'port?': T.integerBetween(0) });
  return [
    positional([T.nonEmptyString], [], (text) => Uri.parse(text)),
    positional([parts], [], (hash) => Uri.fromParts(hash)),
  ];
}

export function objectConstructors(type: ObjectType): Constructor[] {
  const { initializer } = type;
  const { members } = initializer;
  const types = (optional: boolean): DataType[] =>
    members.filter((member) => member.optional === optional).map((member) => member.type);
  return [
    positional([initializer], [], (attributes) => type.build(attributes)),
    positional(types(false), types(true), (...values) =>
      type.build(new Hash(values.map((value, index) => [members[index]!.name, value ?? null]))),
    ),
  ];
}
