/** PQL is another spelling of the array form, so that is what the grammar builds. */
import { Float, integer, MAX_INTEGER, MIN_INTEGER, type Source, type Span, type Value } from '@bunraku/values';
import { EmbeddedActionsParser, EOF, type IParserErrorMessageProvider, type IToken, type TokenType } from 'chevrotain';
import { refusal } from '../limits.ts';
import * as t from './tokens.ts';

const found = (token: IToken): string => (token.tokenType === EOF ? 'the query ends' : `found ${token.image}`);
const anyOf = (paths: TokenType[][]): string => [...new Set(paths.map(([first]) => first?.LABEL))].join(' or ');

const MESSAGES: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected, actual }) => `expected ${expected.LABEL}, but ${found(actual)}`,
  buildNotAllInputParsedMessage: ({ firstRedundant }) => `expected nothing more, but ${found(firstRedundant)}`,
  buildNoViableAltMessage: ({ expectedPathsPerAlt, actual, customUserDescription }) =>
    `expected ${customUserDescription ?? anyOf(expectedPathsPerAlt.flat())}, but ${found(actual[0]!)}`,
  buildEarlyExitMessage: ({ expectedIterationPaths, actual }) =>
    `expected ${anyOf(expectedIterationPaths)}, but ${found(actual[0]!)}`,
};

const NEGATIONS: Readonly<Record<string, string>> = { '!=': '=', '!~': '~' };

export class Grammar extends EmbeddedActionsParser {
  source!: Source;
  places!: Map<Value, Span>;

  constructor() {
    super(t.TOKENS, { maxLookahead: 1, errorMessageProvider: MESSAGES });
    this.performSelfAnalysis();
  }

  readonly query = this.RULE('query', (): Value => {
    const entity = this.CONSUME(t.Name);
    const columns = this.OPTION(() => {
      const start = this.CONSUME(t.OpenBracket);
      const list = this.OPTION1(() => this.SUBRULE(this.columns));
      this.CONSUME(t.CloseBracket);
      return list && this.placed(start, list);
    });
    this.CONSUME(t.OpenBrace);
    const filter = this.OPTION2(() => [this.SUBRULE(this.disjunction)]) ?? [];
    const groups = this.OPTION3(() => {
      const start = this.CONSUME(t.GroupBy);
      const list = this.SUBRULE1(this.columns);
      return this.ACTION(() => [this.placed(start, ['group_by', ...list])]);
    });
    const paging: Value[] = [];
    this.MANY(() => paging.push(this.SUBRULE(this.paging)));
    this.CONSUME(t.CloseBrace);
    return this.ACTION(() => {
      if (groups && !columns) throw refusal("'group by' needs a list of fields to return", { at: this.span(entity) });
      const body = columns ? [['extract', columns, ...filter, ...(groups ?? [])]] : filter;
      return this.placed(entity, ['from', entity.image, ...body, ...paging], entity);
    });
  });

  private readonly columns = this.RULE('columns', (): Value[] => {
    const columns: Value[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: t.Comma, DEF: () => columns.push(this.SUBRULE(this.column)) });
    return columns;
  });

  private readonly column = this.RULE('column', (): Value => {
    const name = this.CONSUME(t.Name);
    const call = this.OPTION(() => {
      const parts: Value[] = ['function', name.image];
      this.CONSUME(t.OpenParen);
      this.MANY_SEP({
        SEP: t.Comma,
        DEF: () =>
          parts.push(this.OR([{ ALT: () => this.CONSUME1(t.Name).image }, { ALT: () => this.SUBRULE(this.text) }])),
      });
      this.CONSUME(t.CloseParen);
      return this.placed(name, parts);
    });
    return call ?? name.image;
  });

  private readonly paging = this.RULE('paging', (): Value => {
    const start = this.LA(1);
    const terms: Value[] = [];
    const term = (): void => {
      const column = this.SUBRULE(this.column);
      terms.push(this.OPTION(() => [column, this.CONSUME(t.Direction).image]) ?? column);
    };
    const clause: Value[] = this.OR([
      { ALT: () => [this.CONSUME(t.Limit).image, this.SUBRULE(this.number)] },
      { ALT: () => [this.CONSUME(t.Offset).image, this.SUBRULE1(this.number)] },
      {
        ALT: () => {
          this.CONSUME(t.OrderBy);
          this.AT_LEAST_ONE_SEP({ SEP: t.Comma, DEF: term });
          return ['order_by', terms];
        },
      },
    ]);
    return this.placed(start, clause);
  });

  private readonly disjunction = this.RULE('disjunction', (): Value => this.series('or', t.Or, this.conjunction));

  private readonly conjunction = this.RULE('conjunction', (): Value => this.series('and', t.And, this.negation));

  private readonly negation = this.RULE('negation', (): Value => {
    let negated = false;
    this.MANY(() => {
      this.CONSUME(t.Not);
      negated = !negated;
    });
    const start = this.LA(1);
    const filter: Value = this.OR({
      ERR_MSG: 'a condition',
      DEF: [
        { ALT: () => this.between(t.OpenParen, () => this.SUBRULE(this.disjunction), t.CloseParen) },
        {
          ALT: () => {
            const fields = this.between(t.OpenBracket, () => this.SUBRULE(this.columns), t.CloseBracket, 1);
            return this.placed(start, [this.CONSUME(t.In).image, fields, this.SUBRULE(this.query)]);
          },
        },
        { ALT: () => this.SUBRULE(this.condition) },
      ],
    });
    return negated ? ['not', filter] : filter;
  });

  private readonly condition = this.RULE('condition', (): Value => {
    const start = this.CONSUME(t.Name);
    const name = start.image;
    const compare = (operator: string, value: Value): Value =>
      NEGATIONS[operator]
        ? ['not', this.placed(start, [NEGATIONS[operator], name, value])]
        : this.placed(start, [operator, name, value]);
    const members = (): Value =>
      this.OR1([{ ALT: () => ['array', this.SUBRULE(this.list)] }, { ALT: () => this.SUBRULE(this.query) }]);
    const subquery = (): Value[] => this.OPTION(() => [this.SUBRULE(this.disjunction)]) ?? [];
    return this.OR([
      { ALT: () => compare(this.CONSUME(t.Comparison).image, this.SUBRULE(this.literal)) },
      { ALT: () => compare(this.CONSUME(t.PathMatch).image, this.SUBRULE1(this.list)) },
      { ALT: () => compare(this.CONSUME(t.In).image, members()) },
      { ALT: () => compare('null?', !this.CONSUME(t.IsNull).image.includes('not')) },
      {
        ALT: () => {
          const filter = this.between(t.OpenBrace, subquery, t.CloseBrace);
          return this.ACTION(() => this.placed(start, ['subquery', name, ...filter], start));
        },
      },
    ]);
  });

  private readonly literal = this.RULE('literal', (): Value =>
    this.OR({
      ERR_MSG: 'a string in quotes, a number, true, false or a list',
      DEF: [
        { ALT: () => this.SUBRULE(this.text) },
        { ALT: () => this.SUBRULE(this.number) },
        { ALT: () => this.CONSUME(t.Truth).image === 'true' },
        { ALT: () => this.SUBRULE(this.list) },
      ],
    }),
  );

  private readonly list = this.RULE('list', (): Value => {
    const items: Value[] = [];
    this.CONSUME(t.OpenBracket);
    this.AT_LEAST_ONE_SEP({ SEP: t.Comma, DEF: () => items.push(this.SUBRULE(this.literal)) });
    this.CONSUME(t.CloseBracket);
    return items;
  });

  private readonly text = this.RULE('text', (): Value => {
    const token = this.CONSUME(t.Text);
    return this.ACTION(() => {
      if (token.image.startsWith("'")) return token.image.slice(1, -1).replaceAll("\\'", "'");
      try {
        return JSON.parse(token.image.replaceAll(/[\t\n\r]/g, (space) => JSON.stringify(space).slice(1, -1))) as string;
      } catch {
        const hint = 'Write the backslash twice, or use single quotes.';
        throw refusal('A string in double quotes has an unknown escape', { at: this.span(token), hint });
      }
    });
  });

  private readonly number = this.RULE('number', (): Value => {
    const token = this.CONSUME(t.Numeral);
    return this.ACTION(() => {
      const value = /[.eE]/.test(token.image) ? Number(token.image) : BigInt(token.image);
      if (typeof value === 'number' && Number.isFinite(value)) return new Float(value);
      if (typeof value === 'bigint' && value >= MIN_INTEGER && value <= MAX_INTEGER) return integer(value);
      throw refusal('The number does not fit in 64 bits', { at: this.span(token) });
    });
  });

  private series(operator: string, separator: TokenType, rule: Grammar['query']): Value {
    const operands = [this.SUBRULE(rule)];
    this.MANY(() => {
      this.CONSUME(separator);
      operands.push(this.SUBRULE1(rule));
    });
    return operands.length === 1 ? operands[0]! : [operator, ...operands];
  }

  private between<Inner>(open: TokenType, inner: () => Inner, close: TokenType, occurrence = 0): Inner {
    this.consume(occurrence, open);
    const result = inner();
    this.consume(occurrence, close);
    return result;
  }

  private span(first: IToken, last = first): Span {
    const length = last.startOffset + last.image.length - first.startOffset;
    return { source: this.source, offset: first.startOffset, length };
  }

  /** Remembers that `clause` was written from `first` up to here. */
  private placed(first: IToken, clause: Value[], last?: IToken): Value[] {
    this.ACTION(() => this.places.set(clause, this.span(first, last ?? this.LA(0))));
    return clause;
  }
}
