import { Float, integer, problem, T, type Value } from '@bunraku/values';
import { defineFunction, optionalBlock, signature } from '../runtime/define.ts';

interface Conversion {
  readonly pattern: RegExp;
  readonly convert: (text: string) => Value;
}

const asText = (text: string): Value => text;

function asInteger(radix: '' | '0o' | '0x'): Conversion['convert'] {
  return (text) => {
    const digits = text.replace(/^[-+]/, '');
    const magnitude = BigInt(/^0x/i.test(digits) ? digits : radix + digits);
    return integer(text.startsWith('-') ? -magnitude : magnitude);
  };
}

function conversionFor(specifier: string): Conversion {
  if (specifier.endsWith(']') && specifier.length > 2) {
    const set = specifier.replace(/\[:(\w+):\]/g, (whole, name: string) => POSIX_CLASSES.get(name) ?? whole);
    return { pattern: new RegExp(`^${set.replace(/^(\[\^?)\]/, '$1\\]')}+`), convert: asText };
  }
  if (specifier === 's') return { pattern: /^\S+/, convert: asText };
  if (specifier === 'c') return { pattern: /^[^]+/, convert: asText };
  if ('du'.includes(specifier)) return { pattern: /^[-+]?\d+/, convert: asInteger('') };
  if (specifier === 'o') return { pattern: /^[-+]?[0-7]+/, convert: asInteger('0o') };
  if ('xX'.includes(specifier)) return { pattern: /^[-+]?(?:0x)?[\da-f]+/i, convert: asInteger('0x') };
  if (specifier === 'i') {
    const convert = (text: string): Value => asInteger(/^[-+]?0/.test(text) ? '0o' : '')(text);
    return { pattern: /^[-+]?(?:0x[\da-f]+|0[0-7]*|[1-9]\d*)/i, convert };
  }
  if (!'aAeEfFgG'.includes(specifier)) throw problem('bad-format', `'scanf' has no conversion %${specifier}`);
  return { pattern: /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/i, convert: (text) => new Float(Number(text)) };
}

const POSIX_CLASSES = new Map([
  ['alnum', 'a-zA-Z0-9'],
  ['alpha', 'a-zA-Z'],
  ['blank', ' \\t'],
  ['digit', '0-9'],
  ['lower', 'a-z'],
  ['punct', '!-/:-@\\[-`{-~'],
  ['space', '\\s'],
  ['upper', 'A-Z'],
  ['xdigit', '0-9a-fA-F'],
]);

const DIRECTIVE = /(\s*)(?:%(\*?)(\d*)(\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|[^%])|((?:[^%\s]|%%)+))/g;

/** Stops at the first directive that the text does not satisfy. */
function scan(text: string, format: string): Value[] {
  const results: Value[] = [];
  let rest = text;
  for (const [, space, skipped, width, specifier, literal = ''] of format.matchAll(DIRECTIVE)) {
    if (space || !(specifier === 'c' || specifier?.startsWith('['))) rest = rest.trimStart();
    if (specifier === undefined) {
      const expected = literal.replaceAll('%%', '%');
      if (!rest.startsWith(expected)) break;
      rest = rest.slice(expected.length);
      continue;
    }
    const { pattern, convert } = conversionFor(specifier);
    const limit = width ? Number(width) : specifier === 'c' ? 1 : Infinity;
    const found = pattern.exec([...rest].slice(0, limit).join(''))?.[0];
    if (found === undefined) break;
    rest = rest.slice(found.length);
    if (!skipped) results.push(convert(found));
  }
  return results;
}

export const scanf = defineFunction('scanf', {
  doc: "Reads values from a string by a format such as `'%d:%s'`, as far as it fits. A block gets the array and gives the result.",
  signatures: [
    signature([T.string, T.string, optionalBlock(1)], T.any, (_call, text, format, lambda) => {
      const results = scan(text, format);
      return lambda ? lambda.invoke([results]) : results;
    }),
  ],
});
