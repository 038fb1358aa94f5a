import type { IToken, TokenType } from 'chevrotain';
import type { Located } from '../ast.ts';
import type { Finding } from '../findings.ts';

/** `image` is what the token means: a string's text after escapes, a variable's name without its `$`. */
export interface Token extends IToken, Located {
  /** Why it is `Invalid`. It is reported when the grammar gets there, so that errors come in order. */
  readonly finding?: Finding;
}

/** Chevrotain completes these when the grammar is built; `createToken` would do that work at import time. */
const define = (name: string, ...categories: TokenType[]): TokenType => ({ name, CATEGORIES: categories });

const AttributeName = define('an attribute name');
const AttributeArrow = define("'=>'");
const AssignmentOperator = define('an assignment');
const BinaryOperator = define('an operator');
const ChainingArrow = define('a chaining arrow');
const CollectorOpen = define('a query');
const DefinitionName = define('a name');
const EntryKeyword = define('a keyword');
const HostnamePart = define('a host name');
const MethodName = define('a function name');
const AnyBracket = define("an array's '['");
const AnyParenthesis = define("a list's '('");
const Scalar = define('a value');
const Separator = define('a separator');
const UnaryOperator = define('a sign');

const keyword = (word: string, ...categories: TokenType[]): TokenType =>
  define(`'${word}'`, AttributeName, ...categories);

/** A token type's name is how a message refers to it. */
export const Tokens = {
  AttributeName,
  AttributeArrow,
  AssignmentOperator,
  BinaryOperator,
  ChainingArrow,
  CollectorOpen,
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
  StringStart: define('the start of a string'),
  StringMiddle: define("the interpolation's end"),
  StringEnd: define("the interpolation's '}'"),
  /** Comes before the text of a heredoc that names a syntax. */
  HeredocSyntax: define('a heredoc'),
  RenderText: define('template text', Scalar),
  RenderOpen: define("'<%='"),
  RenderClose: define("'%>'"),

  Case: keyword('case'),
  Class: keyword('class'),
  Default: keyword('default', Scalar),
  Define: keyword('define'),
  Else: keyword('else'),
  Elsif: keyword('elsif'),
  Function: keyword('function', EntryKeyword),
  If: keyword('if'),
  Inherits: keyword('inherits'),
  Node: keyword('node'),
  Type: keyword('type', EntryKeyword, MethodName),
  Undef: keyword('undef', Scalar),
  Unless: keyword('unless'),
  WordOperator: define("'and', 'or' or 'in'", AttributeName, BinaryOperator),
  Reserved: define('a reserved word', AttributeName, Scalar),

  OpenBrace: define("'{'"),
  CloseBrace: define("'}'"),
  /** Touches what is before it, and so indexes it. */
  OpenBracket: define("'['", AnyBracket),
  SpacedBracket: define("'[' after a space", AnyBracket),
  CloseBracket: define("']'"),
  /** Follows something on its line, and so calls it. */
  OpenParenthesis: define("'('", AnyParenthesis),
  LeadingParenthesis: define("'(' at the start of a line", AnyParenthesis),
  CloseParenthesis: define("')'"),
  CollectorClose: define("'|>' or '|>>'"),
  At: define("'@'"),
  Colon: define("':'"),
  Comma: define("','", Separator),
  Semicolon: define("';'", Separator),
  Dot: define("'.'"),
  Equals: define("'='", AssignmentOperator),
  FatArrow: define("'=>' and a value", AttributeArrow),
  Minus: define("'-'", BinaryOperator, UnaryOperator),
  Star: define("'*'", BinaryOperator, UnaryOperator, AttributeName),
  ShiftRight: define("'>>'", BinaryOperator),
  Pipe: define("'|'"),
  Question: define("'?'"),
  /** A character that the language has no use for, or text that the lexer could not read. */
  Invalid: define('an invalid token'),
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
  ...spellings(ChainingArrow, '-> ~> <- <~'),
  ...spellings(CollectorOpen, '<| <<|'),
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
  tokenTypeIdx: tokenType.tokenTypeIdx!,
  image,
  startOffset: offset,
  offset,
  length,
});

export const invalidToken = (finding: Finding): Token => ({
  ...makeToken(Tokens.Invalid, '', finding.at.offset, finding.at.length),
  finding,
});
