import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  Binary,
  DEFAULT,
  Deferred,
  Float,
  fromRichData,
  Hash,
  identityOf,
  inspect,
  integer,
  MAX_INTEGER,
  MIN_INTEGER,
  parseJson,
  parseType,
  Regexp,
  SemVer,
  SemVerRange,
  Sensitive,
  Source,
  Timespan,
  Timestamp,
  toJson,
  toRichData,
  toRichJson,
  Uri,
} from '../src/index.ts';

const oneOf = (...choices) => fc.constantFrom(...choices);
const text = fc.oneof(fc.string({ unit: 'binary' }), oneOf('__ptype', '__pvalue', '__proto__', '1', '0', 'Sensitive'));
const nanoseconds = fc.oneof(fc.bigInt(-(10n ** 19n), 10n ** 19n), oneOf(1_050_000_000n, -1n, 0n));

const { typeText } = fc.letrec((tie) => ({
  typeText: fc.oneof(
    oneOf(
      'Any',
      'Undef',
      'Boolean',
      'Integer',
      'Integer[1]',
      'Integer[default, 5]',
      'Float[0.5, 1.0]',
      'String[1, 8]',
      "Enum['a', 'B', true]",
      'Pattern[/a/, /b\\/c/]',
      'Regexp[/a/]',
      'Array',
      'Hash',
      'Tuple',
      'Collection[1]',
      "SemVer['1.x']",
      'Timespan[1, 2]',
      'Callable[1, 2]',
      'Class[a]',
      "Resource[file, '/a']",
    ),
    fc
      .tuple(
        oneOf(
          'Array[@]',
          'Array[@, 1]',
          'Hash[@, Any]',
          'Hash[String, @, 0, 2]',
          'Optional[@]',
          'NotUndef[@]',
          'Type[@]',
          'Variant[@, Binary]',
          'Tuple[@, String, 1, 3]',
          'Struct[{a => @, Optional[b] => @}]',
        ),
        tie('typeText'),
      )
      .map(([outer, inner]) => outer.replaceAll('@', inner)),
  ),
}));

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    oneOf(null, true, false, DEFAULT),
    text,
    fc.oneof(fc.integer(), fc.bigInt(MIN_INTEGER, MAX_INTEGER).map(integer)),
    fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer()).map((number) => new Float(number)),
    fc.uint8Array().map((bytes) => new Binary(bytes)),
    nanoseconds.map((count) => new Timespan(count)),
    nanoseconds.map((count) => new Timestamp(count)),
    oneOf(
      ...['a/b', '\\A\\d+\n', '(?i)é'].map((source) => Regexp.of(source)),
      ...['1.2.3', '0.1.0-rc.1+b7'].map((version) => SemVer.parse(version)),
      SemVerRange.parse('>=1.0.0 <2.0.0 || 3.x'),
      SemVerRange.between(SemVer.parse('1.0.0'), SemVer.parse('2.0.0'), true),
      ...['https://u@a:8443/b?c#d', 'mailto:a@b', '../a'].map((uri) => Uri.parse(uri)),
    ),
    typeText.map((written) => parseType(written)),
    tie('value').map((secret) => new Sensitive(secret)),
    fc.array(tie('value'), { maxLength: 3 }).map((args) => new Deferred('join', args)),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.array(fc.tuple(text, tie('value')), { maxLength: 4 }).map((entries) => new Hash(entries)),
    fc.array(fc.tuple(tie('value'), tie('value')), { maxLength: 3 }).map((entries) => new Hash(entries)),
  ),
}));

test("a value survives the catalog's JSON unchanged", () => {
  const survives = fc.property(value, (original) => {
    const json = toRichJson(original);
    const revived = fromRichData(parseJson(new Source(undefined, json)));
    // The identity tells 1 from 1.0 and sees inside Sensitive; the texts keep the order of keys and the sign of zero.
    expect(identityOf(revived)).toBe(identityOf(original));
    expect(inspect(revived)).toBe(inspect(original));
    expect(toRichJson(revived)).toBe(json);
    expect(toJson(toRichData(original))).toBe(json);
  });
  fc.assert(survives, { seed: 3, numRuns: 5000 });
});
