/** Puppet counts and orders code points, whereas JavaScript counts and orders UTF-16 units. */
import { bytesOf } from './bytes.ts';
import { remembering } from './remembering.ts';

const SURROGATE = /[\ud800-\udfff]/;
const NON_ASCII = /[^\0-\x7f]/;

export const isAscii = (text: string): boolean => !NON_ASCII.test(text);

/** For loops. V8 has many kinds of string, and where it has met several it looks the method up for every character. */
export const unitAt = (text: string, index: number): number => String.prototype.charCodeAt.call(text, index);

export const codePointLength = (text: string): number => (SURROGATE.test(text) ? [...text].length : text.length);

/** Ruby's `<=>` on strings: the order of their UTF-8 bytes. */
export function compareText(left: string, right: string): number {
  if (left === right) return 0;
  if (SURROGATE.test(left) || SURROGATE.test(right)) return Buffer.compare(bytesOf(left), bytesOf(right));
  return left < right ? -1 : 1;
}

/** What Puppet compares when it ignores case: only A to Z are folded. */
export const foldCase = (text: string): string =>
  isAscii(text) ? text.toLowerCase() : text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

export function capitalizeWord(text: string): string {
  const [first = ''] = text;
  return first.toUpperCase() + text.slice(first.length).toLowerCase();
}

/** `apache::vhost` becomes `Apache::Vhost`. */
export const capitalizeSegments = remembering((name) => name.split('::').map(capitalizeWord).join('::'));

export const withArticle = (noun: string): string => `${/^[aeiou]/i.test(noun) ? 'an' : 'a'} ${noun}`;
