import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  Binary,
  binaryStringOf,
  bytesAsBinary,
  bytesOf,
  codePointLength,
  formatValue,
  Hash,
  inspect,
  Sensitive,
  textOf,
  toJson,
} from '../src/index.ts';

const piece = fc.oneof(
  fc.uint8Array({ maxLength: 4 }),
  fc.constantFrom('é', '\n', '💀', '𐂀').map((it) => Buffer.from(it)),
);
const anyBytes = fc.array(piece).map((pieces) => Buffer.concat(pieces));

test.each([textOf, binaryStringOf])('any bytes survive being read as a string and joined: %o', (read) => {
  fc.assert(
    fc.property(anyBytes, anyBytes, (left, right) => {
      expect(bytesOf(`${read(left)}💀${read(right)}`)).toEqual(Buffer.concat([left, Buffer.from('💀'), right]));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('text keeps its characters beside a stray byte, and a binary string counts bytes', () => {
  const bytes = Buffer.from([0xc3, 0xa9, 0xff]);
  expect([textOf(bytes), binaryStringOf(bytes)].map(codePointLength)).toEqual([2, 3]);
  expect([textOf(bytes), binaryStringOf(bytes)].map(inspect)).toEqual(['"é\\xFF"', '"\\xC3\\xA9\\xFF"']);
  expect(toJson(binaryStringOf(Buffer.from('é')))).toBe('"é"');
});

test('a catalog carries such a string as a Binary, at any depth', () => {
  const holding = (leaf) => Hash.of({ list: ['é', new Sensitive(leaf)] });
  expect(bytesAsBinary(holding(textOf(Buffer.of(255))))).toEqual(holding(new Binary(Buffer.of(255))));
});

test('in a collection, String() reads a binary string as Latin-1 and refuses stray bytes, as Puppet does', () => {
  const bytes = Buffer.from([0x61, 0xff, 0xc3, 0xa9]);
  expect(formatValue([binaryStringOf(bytes)])).toBe("['a\u00ff\u00c3\u00a9']");
  expect(() => formatValue([textOf(bytes)])).toThrow('not UTF-8');
});
