import type { Located } from '../ast.ts';
import type { Finding } from '../findings.ts';

/** A kind of token, or a group of kinds. */
export interface TokenType {
  readonly name: string;
  /** A group's own bit; 0 for any other. */
  readonly bit: number;
  /** That, and the bits of all the groups that it is in. */
  readonly groups: number;
}

export interface Token extends Located {
  readonly tokenType: TokenType;
  /** What it means: a string's text after escapes, a variable's name without its `$`. */
  readonly image: string;
  /** Why it is `Invalid`. It is reported when the grammar gets there, so that errors come in order. */
  readonly finding?: Finding;
}

export const belongsTo = ({ tokenType }: Token, group: TokenType): boolean => (tokenType.groups & group.bit) !== 0;

function define(name: string, ...within: TokenType[]): TokenType {
  return { name, bit: 0, groups: within.reduce((bits, { groups }) => bits | groups, 0) };
}

let groupCount = 0;

function group(name: string, ...within: TokenType[]): TokenType {
  const bit = 1 << groupCount++;
  return { name, bit, groups: bit | define(name, ...within).groups };
}

const StatementStart = group('a statement');
const ValueStart = group('a value', StatementStart);
/** What may go on from a value. */
const Suffix = group('a suffix');
const AttributeName = group('an attribute name');
const AttributeArrow = group("'=>'");
const AssignmentOperator = group('an assignment');
const BinaryOperator = group('an operator', Suffix);
const DefinitionName = group('a name');
const EntryKeyword = group('a keyword', ValueStart);
const HostnamePart = group('a host name');
const MethodName = group('a function name');
const AnyBracket = group("an array's '['", ValueStart);
const AnyParenthesis = group("a list's '('", ValueStart);
const Scalar = group('a value', ValueStart);
const Separator = group('a separator');
const UnaryOperator = group('a sign', ValueStart);

const keyword = (word: string, ...within: TokenType[]): TokenType => define(`'${word}'`, AttributeName, ...within);

/** A token type's name is how a message refers to it. */
export const Tokens = {
  StatementStart,
  ValueStart,
  Suffix,
  AttributeName,
  AttributeArrow,
  AssignmentOperator,
  BinaryOperator,
  DefinitionName,
  EntryKeyword,
  HostnamePart,
  MethodName,
  AnyBracket,
  AnyParenthesis,
  Scalar,
  Separator,
  UnaryOperator,

  Name: define('a lower-case name', Scalar, AttributeName, DefinitionName, HostnamePart, MethodName),
  /** A bare word that cannot be a name, such as `a-b` or `_a`. */
  Word: define('a word', Scalar, DefinitionName),
  TypeName: define('a type name', Scalar, DefinitionName),
  Variable: define('a variable', Scalar),
  Number: define('a number', Scalar, HostnamePart),
  Boolean: define('a Boolean', Scalar),
  Regex: define('a regular expression', Scalar),
  String: define('a string', Scalar),
  StringStart: define('the start of a string', ValueStart),
  StringMiddle: define("the interpolation's end"),
  StringEnd: define("the interpolation's '}'"),
  /** Comes before the text of a heredoc that names a syntax. */
  HeredocSyntax: define('a heredoc', ValueStart),
  RenderText: define('template text', Scalar),
  RenderOpen: define("'<%='", ValueStart),
  RenderClose: define("'%>'"),

  Case: keyword('case', ValueStart),
  Class: keyword('class', ValueStart),
  Default: keyword('default', Scalar),
  Define: keyword('define', ValueStart),
  Else: keyword('else'),
  Elsif: keyword('elsif'),
  Function: keyword('function', EntryKeyword),
  If: keyword('if', ValueStart),
  Inherits: keyword('inherits'),
  Node: keyword('node', ValueStart),
  Type: keyword('type', EntryKeyword, MethodName),
  Undef: keyword('undef', Scalar),
  Unless: keyword('unless', ValueStart),
  WordOperator: define("'and', 'or' or 'in'", AttributeName, BinaryOperator),
  Reserved: define('a reserved word', AttributeName, Scalar),

  OpenBrace: define("'{'", ValueStart),
  CloseBrace: define("'}'"),
  /** Touches what is before it, and so indexes it. */
  OpenBracket: define("'['", AnyBracket, Suffix),
  SpacedBracket: define("'[' after a space", AnyBracket),
  CloseBracket: define("']'"),
  /** Follows something on its line, and so calls it. */
  OpenParenthesis: define("'('", AnyParenthesis, Suffix),
  LeadingParenthesis: define("'(' at the start of a line", AnyParenthesis),
  CloseParenthesis: define("')'"),
  ChainingArrow: define('a chaining arrow'),
  CollectorOpen: define('a query', Suffix),
  CollectorClose: define("'|>' or '|>>'"),
  At: define("'@'", StatementStart),
  Colon: define("':'"),
  Comma: define("','", Separator),
  Semicolon: define("';'", Separator),
  Dot: define("'.'", Suffix),
  Equals: define("'='", AssignmentOperator),
  FatArrow: define("'=>' and a value", AttributeArrow),
  Minus: define("'-'", BinaryOperator, UnaryOperator),
  Star: define("'*'", BinaryOperator, UnaryOperator, AttributeName),
  ShiftRight: define("'>>'", BinaryOperator),
  Pipe: define("'|'"),
  Question: define("'?'", Suffix),
  /** A character that the language has no use for, or text that the lexer could not read. */
  Invalid: define('an invalid token'),
  /** What the grammar sees past the last token. */
  End: define('the end'),
} as const;

export const KEYWORDS: ReadonlyMap<string, TokenType> = new Map(
  Object.entries({
    and: Tokens.WordOperator,
    attr: Tokens.Reserved,
    case: Tokens.Case,
    class: Tokens.Class,
    default: Tokens.Default,
    define: Tokens.Define,
    else: Tokens.Else,
    elsif: Tokens.Elsif,
    false: Tokens.Boolean,
    function: Tokens.Function,
    if: Tokens.If,
    in: Tokens.WordOperator,
    inherits: Tokens.Inherits,
    node: Tokens.Node,
    or: Tokens.WordOperator,
    private: Tokens.Reserved,
    true: Tokens.Boolean,
    type: Tokens.Type,
    undef: Tokens.Undef,
    unless: Tokens.Unless,
  }),
);

const spellings = (type: TokenType, all: string): [string, TokenType][] => all.split(' ').map((text) => [text, type]);

/** Punctuation whose meaning does not depend on what is before it. */
export const PUNCTUATION: ReadonlyMap<string, TokenType> = new Map([
  ...spellings(BinaryOperator, '+ / % << == != =~ !~ < <= > >='),
  ...spellings(AssignmentOperator, '+= -='),
  ...spellings(Tokens.ChainingArrow, '-> ~> <- <~'),
  ...spellings(Tokens.CollectorOpen, '<| <<|'),
  ...spellings(Tokens.CollectorClose, '|> |>>'),
  ...spellings(Tokens.At, '@ @@'),
  ...Object.entries({
    '!': UnaryOperator,
    '+>': AttributeArrow,
    '{': Tokens.OpenBrace,
    '}': Tokens.CloseBrace,
    ']': Tokens.CloseBracket,
    ')': Tokens.CloseParenthesis,
    ':': Tokens.Colon,
    ',': Tokens.Comma,
    ';': Tokens.Semicolon,
    '.': Tokens.Dot,
    '=': Tokens.Equals,
    '=>': Tokens.FatArrow,
    '-': Tokens.Minus,
    '*': Tokens.Star,
    '>>': Tokens.ShiftRight,
    '|': Tokens.Pipe,
    '?': Tokens.Question,
  }),
]);

export const makeToken = (tokenType: TokenType, image: string, offset: number, length: number): Token => ({
  tokenType,
  image,
  offset,
  length,
});

export const invalidToken = (finding: Finding): Token => ({
  ...makeToken(Tokens.Invalid, '', finding.at.offset, finding.at.length),
  finding,
});
