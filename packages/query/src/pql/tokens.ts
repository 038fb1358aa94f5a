import { createToken, Lexer, type TokenType } from 'chevrotain';

const token = (name: string, label: string, pattern: RegExp | string): TokenType =>
  createToken({ name, label, pattern, line_breaks: false });
const symbol = (name: string, text: string): TokenType => token(name, `'${text}'`, text);

export const Name = createToken({ name: 'Name', label: 'a name', pattern: Lexer.NA });
const Word = createToken({ name: 'Word', pattern: /\w+\??/, categories: Name });
const Dotted = createToken({
  name: 'Dotted',
  pattern: /[a-z_]+(?:\.(?:match\(".*?"\)|"(?:[^"\\]|\\.)*"|[^\s.",[\](){}!<=>~]+)(?:\[\d+\])?)+/,
  categories: Name,
  line_breaks: false,
});

const keyword = (name: string, pattern: RegExp, label = `'${pattern.source}'`): TokenType =>
  createToken({ name, label, pattern, longer_alt: Word, line_breaks: false });

export const [And, Or, In] = [keyword('And', /and/), keyword('Or', /or/), keyword('In', /in/)];
export const [Limit, Offset] = [keyword('Limit', /limit/), keyword('Offset', /offset/)];
export const Direction = keyword('Direction', /asc|desc/, "'asc' or 'desc'");
export const Truth = keyword('Truth', /true|false/, 'true or false');
export const IsNull = token('IsNull', "'is null'", /is\s+(?:not\s+)?null\b/);
export const GroupBy = token('GroupBy', "'group by'", /group\s+by\b/);
export const OrderBy = token('OrderBy', "'order by'", /order\s+by\b/);
export const Text = token('Text', 'a string in quotes', /"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^'\\]*(?:\\[\s\S][^'\\]*)*'/);
export const Numeral = token('Numeral', 'a number', /-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?\b/);
export const PathMatch = symbol('PathMatch', '~>');
export const Comparison = token('Comparison', 'an operator', /[!<>]=|!~|[=<>~]/);
export const Not = symbol('Not', '!');
export const Comma = symbol('Comma', ',');
export const [OpenBrace, CloseBrace] = [symbol('OpenBrace', '{'), symbol('CloseBrace', '}')];
export const [OpenBracket, CloseBracket] = [symbol('OpenBracket', '['), symbol('CloseBracket', ']')];
export const [OpenParen, CloseParen] = [symbol('OpenParen', '('), symbol('CloseParen', ')')];

export const OPENERS = [OpenBrace, OpenBracket, OpenParen];
export const CLOSERS = [CloseBrace, CloseBracket, CloseParen];

const Space = createToken({ name: 'Space', pattern: /\s+/, group: Lexer.SKIPPED });

/** In the order in which they are tried. */
export const TOKENS = [
  [Space, Text, Numeral, Dotted, IsNull, GroupBy, OrderBy],
  [And, Or, In, Limit, Offset, Direction, Truth, Word, Name],
  [PathMatch, Comparison, Not, Comma, ...OPENERS, ...CLOSERS],
].flat();
