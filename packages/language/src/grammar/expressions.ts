import { tokenMatcher, type IOrAlt, type ParserMethod } from 'chevrotain';
import type { Expression } from '../ast.ts';
import type * as Ast from '../ast.ts';
import { Tokens, type Token } from '../lexer/tokens.ts';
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

export type Rule<Result, Args extends unknown[] = []> = ParserMethod<Args, Result>;

/** Values, operators and calls. */
export abstract class ExpressionGrammar extends RecoveringGrammar {
  /** An expression, or a resource, chain or assignment. */
  protected abstract readonly statement: Rule<Expression>;
  protected abstract readonly block: Rule<Ast.Block>;
  protected abstract readonly attributes: Rule<Ast.Attribute[]>;
  /** The expressions that begin with a keyword or a template tag. */
  protected abstract compoundForms(): IOrAlt<Expression>[];

  private operandForms: IOrAlt<Expression>[] | undefined;

  /** Takes the operators that bind tighter than `floor`. */
  protected readonly expression: Rule<Expression, [floor?: number]> = this.RULE('expression', (floor = 0) =>
    this.nested(() => {
      let left = this.OR((this.operandForms ??= [...this.simpleForms(), ...this.compoundForms()]));
      this.MANY({
        GATE: () => precedenceOf(this.peek()) > floor,
        DEF: () => (left = this.SUBRULE(this.suffix, { ARGS: [left] })),
      });
      return left;
    }),
  );

  private simpleForms(): IOrAlt<Expression>[] {
    return [
      { ALT: () => this.scalar(this.take(Tokens.Scalar)) },
      { ALT: () => this.SUBRULE(this.interpolation) },
      { ALT: () => this.SUBRULE(this.array) },
      { ALT: () => this.SUBRULE(this.hash) },
      {
        ALT: () => {
          const { image, offset, length } = this.take(Tokens.UnaryOperator);
          const operand = this.SUBRULE(this.expression, { ARGS: [UNARY_PRECEDENCE] });
          return { kind: UNARY_KINDS[image as keyof typeof UNARY_KINDS], offset, length, operand };
        },
      },
      {
        ALT: () => {
          const open = this.take(Tokens.AnyParenthesis);
          const operand = this.SUBRULE(this.statement);
          this.take(Tokens.CloseParenthesis);
          return { kind: 'parenthesized', ...this.spanFrom(open), operand };
        },
      },
      {
        ALT: () => {
          const { image, offset, length } = this.take(Tokens.HeredocSyntax);
          const text = this.OR1<Expression>([
            { ALT: () => this.scalar(this.take(Tokens.String)) },
            { ALT: () => this.SUBRULE(this.interpolation) },
          ]);
          return { kind: 'heredoc', offset, length, syntax: image, text: text as Ast.Heredoc['text'] };
        },
      },
    ];
  }

  protected scalar(token: Token): Expression {
    return this.RECORDING_PHASE ? typeName(token) : scalarNode(token, this.findings);
  }

  private readonly suffix: Rule<Expression, [Expression]> = this.RULE('suffix', (left: Expression) =>
    this.OR<Expression>([
      {
        ALT: () => {
          const token = this.take(Tokens.BinaryOperator);
          const right = this.SUBRULE(this.expression, { ARGS: [precedenceOf(token)] });
          const operator = token.image as Ast.Binary['operator'];
          return { kind: 'binary', offset: token.offset, length: token.length, operator, left, right };
        },
      },
      { ALT: () => this.SUBRULE(this.access, { ARGS: [left, true] }) },
      { ALT: () => this.SUBRULE(this.functionCall, { ARGS: [left] }) },
      { ALT: () => this.SUBRULE(this.methodCall, { ARGS: [left] }) },
      { ALT: () => this.SUBRULE(this.selector, { ARGS: [left] }) },
      { ALT: () => this.SUBRULE(this.collector, { ARGS: [left] }) },
    ]),
  );

  private readonly interpolation = this.RULE('interpolation', (): Ast.Interpolation => {
    const start = this.take(Tokens.StringStart);
    const parts = [start.image, this.SUBRULE(this.statement)];
    this.MANY(() => parts.push(this.take(Tokens.StringMiddle).image, this.SUBRULE(this.statement)));
    parts.push(this.take(Tokens.StringEnd).image);
    return { kind: 'interpolation', ...this.spanFrom(start), parts: parts.filter((part) => part !== '') };
  });

  /** `type` and `function` are plain strings when they stand alone in a collection. */
  private readonly entry = this.RULE('entry', (): Expression =>
    this.OR([
      {
        GATE: () => ENDS_AN_ENTRY.has(this.peek(2).tokenType),
        ALT: () => this.scalar(this.take(Tokens.EntryKeyword)),
      },
      { ALT: () => this.SUBRULE(this.statement) },
    ]),
  );

  private readonly item = this.RULE('item', (list: 'array' | 'call' | 'access'): Expression | HashEntry => {
    const first = this.peek();
    const key = this.SUBRULE(this.entry);
    const value = this.OPTION(() => (this.take(Tokens.FatArrow), this.SUBRULE(this.entry)));
    if (value) return { key, value };
    if (list !== 'array' && key.kind === 'string' && tokenMatcher(first, Tokens.EntryKeyword)) this.unexpected("'=>'");
    if (list === 'access' && STATEMENT_KINDS.has(key.kind)) {
      this.refuse('syntax-error', key, 'Syntax error: between these brackets, this needs parentheses around it');
    }
    return key;
  });

  protected readonly array = this.RULE('array', (): Ast.ArrayLiteral => {
    const open = this.take(Tokens.AnyBracket);
    const items = this.commaList(Tokens.CloseBracket, () => this.SUBRULE(this.item, { ARGS: ['array'] }));
    this.take(Tokens.CloseBracket);
    return { kind: 'array', ...this.spanFrom(open), items: this.ACTION(() => gatherPairs(items)) };
  });

  protected readonly hash = this.RULE('hash', (): Ast.HashLiteral => {
    const open = this.take(Tokens.OpenBrace);
    const entries = this.commaList(Tokens.CloseBrace, () => {
      const key = this.SUBRULE(this.entry);
      this.take(Tokens.FatArrow);
      return { key, value: this.SUBRULE(this.entry) };
    });
    this.take(Tokens.CloseBrace);
    return { kind: 'hash', ...this.spanFrom(open), entries };
  });

  protected readonly access = this.RULE('access', (target: Expression, trailingComma: boolean): Ast.Access => {
    this.take(Tokens.OpenBracket);
    const key = (): Expression | HashEntry => this.SUBRULE(this.item, { ARGS: ['access'] });
    const keys = this.commaList(Tokens.CloseBracket, key, { trailingComma });
    if (keys.length === 0) this.unexpected('a key or an index');
    this.take(Tokens.CloseBracket);
    return this.ACTION(() => ({ kind: 'access', ...this.spanFrom(target), target, keys: gatherPairs(keys) }));
  });

  private readonly argumentList = this.RULE('argumentList', (trailingComma: boolean): Expression[] => {
    this.take(Tokens.OpenParenthesis);
    const argument = (): Expression | HashEntry => this.SUBRULE(this.item, { ARGS: ['call'] });
    const args = this.commaList(Tokens.CloseParenthesis, argument, { trailingComma });
    this.take(Tokens.CloseParenthesis);
    return this.ACTION(() => gatherPairs(args));
  });

  private readonly functionCall = this.RULE('functionCall', (callee: Expression): Ast.Call => {
    const args = this.SUBRULE(this.argumentList, { ARGS: [true] });
    const at = this.ACTION(() => this.spanFrom(callee));
    return { kind: 'call', ...at, callee, args, lambda: this.OPTION(() => this.SUBRULE(this.lambda)), isMethod: false };
  });

  /** Puppet places a method call at its parenthesis, or at its dot if it has none. */
  private readonly methodCall = this.RULE('methodCall', (receiver: Expression): Ast.Call => {
    const dot = this.take(Tokens.Dot);
    const { image, offset, length } = this.take(Tokens.MethodName);
    const next = this.peek();
    const rest = this.OPTION(() => this.SUBRULE(this.argumentList, { ARGS: [false] }));
    const at = this.spanFrom(rest ? next : dot);
    const lambda = this.OPTION1(() => this.SUBRULE(this.lambda));
    const callee: Ast.Word = { kind: 'word', offset, length, value: image };
    return { kind: 'call', ...at, callee, args: [receiver].concat(rest ?? []), lambda, isMethod: true };
  });

  private readonly lambda = this.RULE('lambda', (): Ast.Lambda => {
    const start = this.peek();
    const parameters = this.SUBRULE(this.pipedParameters);
    const returnType = this.OPTION(() => this.SUBRULE(this.returnType));
    const body = this.SUBRULE(this.block);
    return { ...this.spanFrom(start), parameters, returnType, body };
  });

  protected readonly pipedParameters = this.RULE('pipedParameters', (): Ast.Parameter[] => {
    this.take(Tokens.Pipe);
    const parameters = this.commaList(Tokens.Pipe, () => this.SUBRULE(this.parameter));
    this.take(Tokens.Pipe);
    return parameters;
  });

  protected readonly parameter = this.RULE('parameter', (): Ast.Parameter => {
    const type = this.OPTION(() => this.SUBRULE(this.typeReference));
    const capturesRest = this.OPTION1(() => this.take(Tokens.Star)) !== undefined;
    const { image: name, offset, length } = this.take(Tokens.Variable);
    const value = this.OPTION2(() => (this.take(Tokens.Equals), this.SUBRULE(this.expression)));
    return { offset, length, name, type, default: value, capturesRest };
  });

  protected readonly typeReference = this.RULE('typeReference', (trailingComma: boolean = false): Expression => {
    const name = typeName(this.take(Tokens.TypeName));
    return this.OPTION(() => this.SUBRULE(this.access, { ARGS: [name, trailingComma] })) ?? name;
  });

  protected readonly returnType = this.RULE('returnType', (): Expression => {
    this.take(Tokens.ShiftRight);
    return this.SUBRULE(this.typeReference);
  });

  private readonly selector = this.RULE('selector', (test: Expression): Ast.Selector => {
    this.take(Tokens.Question);
    const option = (): Ast.Selector['options'][number] => {
      const match = this.SUBRULE(this.expression);
      this.take(Tokens.FatArrow);
      return { match, value: this.SUBRULE(this.expression) };
    };
    const braced = (): Ast.Selector['options'] => {
      this.take(Tokens.OpenBrace);
      const options = this.commaList(Tokens.CloseBrace, option);
      if (options.length === 0) this.unexpected('a value to match');
      this.take(Tokens.CloseBrace);
      return options;
    };
    const options = this.OR([{ ALT: braced }, { ALT: () => [option()] }]);
    return this.ACTION(() => ({ kind: 'selector', offset: test.offset, length: test.length, test, options }));
  });

  private readonly collector = this.RULE('collector', (type: Expression): Ast.Collector => {
    const exported = this.take(Tokens.CollectorOpen).image === '<<|';
    const query = this.OPTION(() => this.SUBRULE(this.expression));
    const close = this.take(Tokens.CollectorClose);
    const closer = exported ? '|>>' : '|>';
    this.ACTION(() => close.image === closer || this.unexpected(`'${closer}'`, close));
    const attributes = this.OPTION1(() => {
      this.take(Tokens.OpenBrace);
      const inside = this.SUBRULE(this.attributes);
      this.take(Tokens.CloseBrace);
      return inside;
    });
    return this.ACTION(() => {
      return { kind: 'collector', ...this.spanFrom(type), type, exported, query, attributes: attributes ?? [] };
    });
  });
}
