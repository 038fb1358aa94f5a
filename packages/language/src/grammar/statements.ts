import { tokenMatcher, type IOrAlt } from 'chevrotain';
import type { Expression } from '../ast.ts';
import type * as Ast from '../ast.ts';
import { Tokens, type Token } from '../lexer/tokens.ts';
import { closes, nestingChange } from './brackets.ts';
import { ExpressionGrammar, type Rule } from './expressions.ts';
import { isStatementFunction, joinStatementCalls, untitledBraces, withForm, type Statement } from './nodes.ts';

const BOLT_HINT = 'Plans, tasks and apply blocks belong to Bolt; run them with it.';

type UnplacedBody = Omit<Ast.ResourceBody, keyof Ast.Located>;

/** Blocks, resources, conditionals and template tags. */
export abstract class StatementGrammar extends ExpressionGrammar {
  /** The token that the latest statement or chain member began with: only there may `class {` stand. */
  protected resourceStart: Token | undefined;

  protected compoundForms(): IOrAlt<Expression>[] {
    return [
      { ALT: () => this.SUBRULE(this.ifChain) },
      { ALT: () => this.SUBRULE(this.unless) },
      { ALT: () => this.SUBRULE(this.caseStatement) },
      { ALT: () => this.SUBRULE(this.renderTag) },
    ];
  }

  /** Up to the `}` of `block`, or without one to the end. `read` holds what came before, in a template. */
  protected readonly statements = this.RULE(
    'statements',
    (block: Token | undefined, read: Statement[] = []): Expression[] => {
      let first!: Token;
      const readNext = (): void => {
        first = this.peek();
        const separator = this.OPTION(() => this.take(Tokens.Separator));
        if (!separator && !isStatementFunction(read.at(-1)?.expression)) this.refusePlan();
        const comma = separator?.tokenType === Tokens.Comma ? separator : undefined;
        read.push({ expression: this.SUBRULE(this.statement), first, comma });
      };
      const GATE = (): boolean => read.length > 0 || !tokenMatcher(this.peek(), Tokens.Separator);
      for (;;) {
        try {
          this.MANY({ GATE, DEF: readNext });
          if (this.RECORDING_PHASE || this.atEnd || (block && this.seesEndOfBlock())) break;
          first = this.peek();
          this.unexpected(block ? "'}'" : '');
        } catch (error) {
          this.recover(error, first, read, block);
        }
      }
      return this.ACTION(() => joinStatementCalls(read, this.findings));
    },
  );

  /** A block cannot outlast the interpolation or tag that it began in. */
  private seesEndOfBlock(): boolean {
    const closed = closes(this.peek());
    return closed === 'brace' || closed === 'string' || closed === 'tag' || this.sees(Tokens.StringMiddle);
  }

  protected readBlock(): void {
    const open = this.take(Tokens.OpenBrace);
    this.SUBRULE(this.statements, { ARGS: [open] });
    if (this.sees(Tokens.CloseBrace)) this.take(Tokens.CloseBrace);
  }

  private refusePlan(): void {
    if (this.peek().image === 'plan' && this.sees(Tokens.Name) && this.sees(Tokens.Name, 2)) {
      this.refuse('unsupported-plan', this.peek(), 'Plans are not supported', BOLT_HINT);
    }
  }

  protected readonly block: Rule<Ast.Block> = this.RULE('block', (): Ast.Block => {
    const open = this.take(Tokens.OpenBrace);
    const statements = this.SUBRULE(this.statements, { ARGS: [open] });
    this.take(Tokens.CloseBrace);
    return { kind: 'block', offset: open.offset, length: this.lengthFrom(open), statements };
  });

  protected readonly statement: Rule<Expression> = this.RULE('statement', (): Expression => {
    let left = this.SUBRULE(this.resource);
    this.MANY(() => {
      const { image, offset, length } = this.take(Tokens.ChainingArrow);
      const operator = image as Ast.Relationship['operator'];
      left = { kind: 'relationship', offset, length, operator, left, right: this.SUBRULE(this.resource) };
    });
    this.OPTION(() => {
      const token = this.take(Tokens.AssignmentOperator);
      const value = this.nested(() => this.SUBRULE(this.statement));
      if (token.tokenType === Tokens.AssignmentOperator) {
        const message = `The operator '${token.image}' is no longer supported`;
        this.findings.error('removed-operator', token, message, 'Assign the result to a new variable.');
      }
      left = { kind: 'assignment', offset: token.offset, length: token.length, target: left, value };
    });
    return left;
  });

  private readonly resource = this.RULE('resource', (): Expression => {
    const marker = this.OPTION(() => this.take(Tokens.At));
    this.resourceStart = this.peek();
    let node = this.SUBRULE(this.expression);
    this.MANY(() => (node = this.nested(() => this.SUBRULE(this.resourceBraces, { ARGS: [node] }))));
    return marker ? this.ACTION(() => withForm(marker, node, this.findings)) : node;
  });

  private readonly resourceBraces = this.RULE('resourceBraces', (type: Expression): Expression => {
    if (type?.kind === 'call' && type.callee.kind === 'word' && type.callee.value === 'apply') {
      this.refuse('unsupported-apply-block', type, 'Apply blocks are not supported', BOLT_HINT);
    }
    const open = this.take(Tokens.OpenBrace);
    const titled = (): Expression => {
      const bodies = [this.SUBRULE(this.resourceBody)];
      this.MANY({
        GATE: () => !this.sees(Tokens.CloseBrace, 2),
        DEF: () => (this.take(Tokens.Semicolon), bodies.push(this.SUBRULE(this.resourceBody))),
      });
      this.OPTION(() => this.take(Tokens.Semicolon));
      this.take(Tokens.CloseBrace);
      return this.ACTION(() => {
        const at = this.spanFrom(type);
        return { kind: 'resource', ...at, form: 'regular', type, bodies: bodies.map((body) => ({ ...at, ...body })) };
      });
    };
    const untitled = (): Expression => {
      const attributes = this.SUBRULE(this.attributes);
      this.take(Tokens.CloseBrace);
      return this.ACTION(() => untitledBraces(type, attributes, this.spanFrom(open), this.findings));
    };
    return this.OR([{ GATE: () => !this.seesAttribute(), ALT: titled }, { ALT: untitled }]);
  });

  private seesAttribute(): boolean {
    return tokenMatcher(this.peek(), Tokens.AttributeName) && tokenMatcher(this.peek(2), Tokens.AttributeArrow);
  }

  private readonly resourceBody = this.RULE('resourceBody', (): UnplacedBody => {
    const title = this.SUBRULE(this.expression);
    this.take(Tokens.Colon);
    return { title, attributes: this.SUBRULE(this.attributes) };
  });

  /** The first attribute may be missing, so a comma may lead as well as trail. */
  protected readonly attributes: Rule<Ast.Attribute[]> = this.RULE('attributes', (): Ast.Attribute[] => {
    const attributes: Ast.Attribute[] = [];
    this.OPTION(() => attributes.push(this.SUBRULE(this.attribute)));
    this.MANY({
      GATE: () => tokenMatcher(this.peek(2), Tokens.AttributeName),
      DEF: () => (this.take(Tokens.Comma), attributes.push(this.SUBRULE(this.attribute))),
    });
    this.OPTION1(() => this.take(Tokens.Comma));
    return attributes;
  });

  private readonly attribute = this.RULE('attribute', (): Ast.Attribute => {
    const name = this.take(Tokens.AttributeName);
    const arrow = this.take(Tokens.AttributeArrow);
    if (name.image === '*' && arrow.image !== '=>') this.unexpected("'=>'", arrow);
    const value = this.SUBRULE(this.expression);
    const operator = arrow.image as Ast.Attribute['operator'];
    return { offset: name.offset, length: this.lengthFrom(name), name: name.image, operator, value };
  });

  private branch(kind: Ast.Conditional['kind'], { offset, length }: Token): Ast.Conditional {
    return { kind, offset, length, test: this.SUBRULE(this.expression), body: this.SUBRULE(this.block) };
  }

  private elseBlock(): Ast.Block | undefined {
    return this.OPTION(() => (this.take(Tokens.Else), this.SUBRULE(this.block)));
  }

  private readonly ifChain = this.RULE('ifChain', (): Ast.Conditional => {
    const first = this.branch('if', this.take(Tokens.If));
    const others: Ast.Conditional[] = [];
    this.MANY(() => others.push(this.branch('if', this.take(Tokens.Elsif))));
    let otherwise: Ast.Conditional['otherwise'] = this.elseBlock();
    for (const branch of others.reverse()) otherwise = { ...branch, otherwise };
    return { ...first, otherwise };
  });

  private readonly unless = this.RULE('unless', (): Ast.Conditional => {
    return { ...this.branch('unless', this.take(Tokens.Unless)), otherwise: this.elseBlock() };
  });

  private readonly caseStatement = this.RULE('caseStatement', (): Ast.Case => {
    const { offset, length } = this.take(Tokens.Case);
    const test = this.SUBRULE(this.expression);
    const options: Ast.Case['options'][number][] = [];
    this.take(Tokens.OpenBrace);
    this.AT_LEAST_ONE(() => {
      const values = [this.SUBRULE(this.expression)];
      this.MANY(() => (this.take(Tokens.Comma), values.push(this.SUBRULE(this.expression))));
      this.take(Tokens.Colon);
      options.push({ values, body: this.SUBRULE(this.block) });
    });
    this.take(Tokens.CloseBrace);
    return { kind: 'case', offset, length, test, options };
  });

  private readonly renderTag = this.RULE('renderTag', (): Ast.RenderExpression => {
    const open = this.take(Tokens.RenderOpen);
    const operand = this.OR<Expression>([
      { GATE: () => this.seesBlock(), ALT: () => this.SUBRULE(this.block) },
      { ALT: () => this.SUBRULE(this.expression) },
    ]);
    this.take(Tokens.RenderClose);
    return { kind: 'renderExpression', ...this.spanFrom(open), operand };
  });

  /** In `<%= { … } %>` the braces are a hash if they are empty or hold a `=>` of their own. */
  private seesBlock(): boolean {
    if (!this.sees(Tokens.OpenBrace) || this.sees(Tokens.CloseBrace, 2)) return false;
    for (let distance = 2, depth = 1; depth > 0 && !Number.isNaN(this.peek(distance).startOffset); distance++) {
      const token = this.peek(distance);
      if (token.tokenType === Tokens.FatArrow && depth === 1) return false;
      depth += nestingChange(token);
    }
    return true;
  }
}
