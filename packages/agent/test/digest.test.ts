import { expect, test } from 'vitest';
import { scratch } from '../../../test/support/scratch.ts';
import { hasContent } from '../src/system/digest.ts';

test.each([1, 4095, 4096, 2 ** 18, 2 ** 18 + 1])('a file of %i bytes has its own content and no other', (size) => {
  const content = 'x'.repeat(size);
  const file = `${scratch({ file: content })}/file`;
  const others = [`${content}x`, content.slice(1), `${content.slice(1)}y`, `y${content.slice(1)}`];
  expect([content, ...others].map((text) => hasContent(file, size, text))).toEqual([true, false, false, false, false]);
});

test('a file that reports no size is read all the same', () => {
  const texts = ['Linux\n', 'Linux', 'Linux\n\n', ''];
  expect(texts.map((text) => hasContent('/proc/sys/kernel/ostype', 0, text))).toEqual([true, false, false, false]);
});
