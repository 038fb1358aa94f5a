import type { Expression } from '../ast.ts';
import type * as Ast from '../ast.ts';
import { belongsTo, Tokens, type Token, type TokenType } from '../lexer/tokens.ts';
import { gatherPairs, scalarNode, typeName, type HashEntry } from './nodes.ts';
import { RecoveringGrammar } from './recovery.ts';

/** From the loosest to the tightest. Operators of one level group to the left. */
const LEVELS = ['or', 'and', '?', '< <= > >=', '== !=', '<< >>', '+ -', '* / %', '=~ !~', 'in'];
const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  LEVELS.flatMap((operators, level) => operators.split(' ').map((operator) => [operator, level + 1] as const)),
);
const UNARY_PRECEDENCE = LEVELS.length + 1;
/** Indexing, calls and queries bind tighter than any operator. */
const precedenceOf = ({ image }: Token): number => PRECEDENCE.get(image) ?? Infinity;

const UNARY_KINDS = { '!': 'not', '-': 'negate', '*': 'splat' } as const;
const ENDS_AN_ENTRY = new Set([
  Tokens.FatArrow,
  Tokens.Comma,
  Tokens.CloseBracket,
  Tokens.CloseBrace,
  Tokens.CloseParenthesis,
]);
const STATEMENT_KINDS: ReadonlySet<string> = new Set([
  'assignment',
  'relationship',
  'resource',
  'defaults',
  'override',
]);

/** Values, operators and calls. */
export abstract class ExpressionGrammar extends RecoveringGrammar {
  /** An expression, or a resource, chain or assignment. */
  protected abstract statement(): Expression;
  protected abstract block(): Ast.Block;
  protected abstract attributes(): Ast.Attribute[];
  /** An expression that begins with a keyword or a template tag. */
  protected abstract compound(): Expression;

  /** Takes the operators that bind tighter than `floor`. */
  protected expression(floor = 0): Expression {
    this.descend();
    let left = this.sees(Tokens.Scalar) ? scalarNode(this.advance(), this.findings) : this.operand();
    while (this.sees(Tokens.Suffix) && precedenceOf(this.peek()) > floor) left = this.suffix(left);
    this.depth--;
    return left;
  }

  /** One of more than one token. */
  private operand(): Expression {
    if (this.sees(Tokens.StringStart)) return this.interpolation();
    if (this.sees(Tokens.AnyBracket)) return this.array();
    if (this.sees(Tokens.OpenBrace)) return this.hash();
    if (this.sees(Tokens.UnaryOperator)) return this.unary();
    if (this.sees(Tokens.AnyParenthesis)) return this.parenthesized();
    return this.sees(Tokens.HeredocSyntax) ? this.heredoc() : this.compound();
  }

  private unary(): Expression {
    const { image, offset, length } = this.advance();
    const operand = this.expression(UNARY_PRECEDENCE);
    return { kind: UNARY_KINDS[image as keyof typeof UNARY_KINDS], offset, length, operand };
  }

  private parenthesized(): Expression {
    const open = this.advance();
    const operand = this.statement();
    this.take(Tokens.CloseParenthesis);
    return { kind: 'parenthesized', offset: open.offset, length: this.lengthFrom(open), operand };
  }

  private heredoc(): Ast.Heredoc {
    const { image, offset, length } = this.advance();
    const text = this.sees(Tokens.String) ? scalarNode(this.advance(), this.findings) : this.interpolation();
    return { kind: 'heredoc', offset, length, syntax: image, text: text as Ast.Heredoc['text'] };
  }

  private suffix(left: Expression): Expression {
    if (this.sees(Tokens.OpenBracket)) return this.access(left, true);
    if (this.sees(Tokens.OpenParenthesis)) return this.functionCall(left);
    if (this.sees(Tokens.Dot)) return this.methodCall(left);
    if (this.sees(Tokens.Question)) return this.selector(left);
    if (this.sees(Tokens.CollectorOpen)) return this.collector(left);
    const token = this.advance();
    const right = this.expression(precedenceOf(token));
    const operator = token.image as Ast.Binary['operator'];
    return { kind: 'binary', offset: token.offset, length: token.length, operator, left, right };
  }

  private interpolation(): Ast.Interpolation {
    const start = this.take(Tokens.StringStart);
    const parts: (string | Expression)[] = [];
    for (let text = start; ; text = this.sees(Tokens.StringMiddle) ? this.advance() : this.take(Tokens.StringEnd)) {
      if (text.image !== '') parts.push(text.image);
      if (text.tokenType === Tokens.StringEnd) break;
      parts.push(this.statement());
    }
    return { kind: 'interpolation', offset: start.offset, length: this.lengthFrom(start), parts: parts.slice() };
  }

  /** `type` and `function` are plain strings when they stand alone in a collection. */
  private entry(): Expression {
    const isString = this.sees(Tokens.EntryKeyword) && ENDS_AN_ENTRY.has(this.peek(2).tokenType);
    return isString ? scalarNode(this.advance(), this.findings) : this.statement();
  }

  private item(list: 'array' | 'call' | 'access'): Expression | HashEntry {
    const first = this.peek();
    const key = this.entry();
    if (this.skipIf(Tokens.FatArrow)) return { key, value: this.entry() };
    if (list !== 'array' && key.kind === 'string' && belongsTo(first, Tokens.EntryKeyword)) this.unexpected("'=>'");
    if (list === 'access' && STATEMENT_KINDS.has(key.kind)) {
      this.refuse('syntax-error', key, 'Syntax error: between these brackets, this needs parentheses around it');
    }
    return key;
  }

  /** They may be none. Takes `closer` too. */
  private itemsUpTo(closer: TokenType, list: 'array' | 'call' | 'access', trailingComma: boolean): Expression[] {
    const items = this.sees(Tokens.StatementStart) ? this.commaList(closer, () => this.item(list), trailingComma) : [];
    this.take(closer);
    return gatherPairs(items);
  }

  private array(): Ast.ArrayLiteral {
    const open = this.advance();
    const items = this.itemsUpTo(Tokens.CloseBracket, 'array', true);
    return { kind: 'array', offset: open.offset, length: this.lengthFrom(open), items };
  }

  protected hash(): Ast.HashLiteral {
    const open = this.advance();
    const entries = this.sees(Tokens.StatementStart) ? this.commaList(Tokens.CloseBrace, () => this.pair()) : [];
    this.take(Tokens.CloseBrace);
    return { kind: 'hash', offset: open.offset, length: this.lengthFrom(open), entries };
  }

  private pair(): HashEntry {
    const key = this.entry();
    this.take(Tokens.FatArrow);
    return { key, value: this.entry() };
  }

  private access(target: Expression, trailingComma: boolean): Ast.Access {
    this.advance();
    if (!this.sees(Tokens.StatementStart)) this.unexpected('a key or an index');
    const keys = this.itemsUpTo(Tokens.CloseBracket, 'access', trailingComma);
    return { kind: 'access', offset: target.offset, length: this.lengthFrom(target), target, keys };
  }

  private functionCall(callee: Expression): Ast.Call {
    this.advance();
    const args = this.itemsUpTo(Tokens.CloseParenthesis, 'call', true);
    const length = this.lengthFrom(callee);
    return { kind: 'call', offset: callee.offset, length, callee, args, lambda: this.lambda(), isMethod: false };
  }

  /** Puppet places a method call at its parenthesis, or at its dot if it has none. */
  private methodCall(receiver: Expression): Ast.Call {
    const dot = this.advance();
    const name = this.take(Tokens.MethodName);
    const start = this.sees(Tokens.OpenParenthesis) ? this.advance() : dot;
    const args = [receiver].concat(start === dot ? [] : this.itemsUpTo(Tokens.CloseParenthesis, 'call', false));
    const length = this.lengthFrom(start);
    const callee: Ast.Word = { kind: 'word', offset: name.offset, length: name.length, value: name.image };
    return { kind: 'call', offset: start.offset, length, callee, args, lambda: this.lambda(), isMethod: true };
  }

  private lambda(): Ast.Lambda | undefined {
    if (!this.sees(Tokens.Pipe)) return undefined;
    const start = this.peek();
    const parameters = this.pipedParameters();
    const returnType = this.returnType();
    const body = this.block();
    return { offset: start.offset, length: this.lengthFrom(start), parameters, returnType, body };
  }

  protected pipedParameters(): Ast.Parameter[] {
    this.advance();
    return this.parametersUpTo(Tokens.Pipe);
  }

  /** They may be none. Takes `closer` too. */
  protected parametersUpTo(closer: TokenType): Ast.Parameter[] {
    const hasAny = this.sees(Tokens.TypeName) || this.sees(Tokens.Star) || this.sees(Tokens.Variable);
    const parameters = hasAny ? this.commaList(closer, () => this.parameter()) : [];
    this.take(closer);
    return parameters;
  }

  private parameter(): Ast.Parameter {
    const type = this.sees(Tokens.TypeName) ? this.typeReference() : undefined;
    const capturesRest = this.skipIf(Tokens.Star);
    const { image: name, offset, length } = this.take(Tokens.Variable);
    const value = this.skipIf(Tokens.Equals) ? this.expression() : undefined;
    return { offset, length, name, type, default: value, capturesRest };
  }

  protected typeReference(trailingComma = false): Expression {
    const name = typeName(this.take(Tokens.TypeName));
    return this.sees(Tokens.OpenBracket) ? this.access(name, trailingComma) : name;
  }

  protected returnType(): Expression | undefined {
    return this.skipIf(Tokens.ShiftRight) ? this.typeReference() : undefined;
  }

  private selector(test: Expression): Ast.Selector {
    this.advance();
    const options = this.skipIf(Tokens.OpenBrace) ? this.bracedOptions() : [this.selectorOption()];
    return { kind: 'selector', offset: test.offset, length: test.length, test, options };
  }

  private bracedOptions(): Ast.Selector['options'] {
    if (!this.sees(Tokens.ValueStart)) this.unexpected('a value to match');
    const options = this.commaList(Tokens.CloseBrace, () => this.selectorOption());
    this.take(Tokens.CloseBrace);
    return options;
  }

  private selectorOption(): Ast.Selector['options'][number] {
    const match = this.expression();
    this.take(Tokens.FatArrow);
    return { match, value: this.expression() };
  }

  private collector(type: Expression): Ast.Collector {
    const exported = this.advance().image === '<<|';
    const query = this.sees(Tokens.ValueStart) ? this.expression() : undefined;
    const close = this.take(Tokens.CollectorClose);
    const closer = exported ? '|>>' : '|>';
    if (close.image !== closer) this.unexpected(`'${closer}'`, close);
    let attributes: Ast.Attribute[] = [];
    if (this.skipIf(Tokens.OpenBrace)) {
      attributes = this.attributes();
      this.take(Tokens.CloseBrace);
    }
    return { kind: 'collector', ...this.spanFrom(type), type, exported, query, attributes };
  }
}
