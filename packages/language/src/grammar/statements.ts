import type { Expression } from '../ast.ts';
import type * as Ast from '../ast.ts';
import { Tokens, type Token } from '../lexer/tokens.ts';
import { closes, nestingChange } from './brackets.ts';
import { ExpressionGrammar } from './expressions.ts';
import { isStatementFunction, joinStatementCalls, untitledBraces, withForm, type Statement } from './nodes.ts';

const BOLT_HINT = 'Plans, tasks and apply blocks belong to Bolt; run them with it.';

/** Its place is that of the whole declaration, and so is known last. */
type GrowingBody = { -readonly [Key in keyof Ast.ResourceBody]: Ast.ResourceBody[Key] };

/** Blocks, resources, conditionals and template tags. */
export abstract class StatementGrammar extends ExpressionGrammar {
  /** The token that the latest statement or chain member began with: only there may `class {` stand. */
  protected resourceStart: Token | undefined;

  protected compound(): Expression {
    if (this.sees(Tokens.If)) return this.ifChain();
    if (this.sees(Tokens.Unless)) return this.unless();
    if (this.sees(Tokens.Case)) return this.caseStatement();
    return this.sees(Tokens.RenderOpen) ? this.renderTag() : this.unexpected('a value');
  }

  /** Up to the `}` of `block`, or without one to the end. `read` holds what came before, in a template. */
  protected statements(block: Token | undefined, read: Statement[] = []): Expression[] {
    const { depth } = this;
    for (;;) {
      const first = this.peek();
      try {
        const isSeparated = read.length > 0 && this.skipIf(Tokens.Separator);
        if (!isSeparated && !this.sees(Tokens.StatementStart)) {
          if (this.sees(Tokens.End) || (block && this.seesEndOfBlock())) break;
          this.unexpected(block ? "'}'" : '');
        }
        if (!isSeparated && first.image === 'plan') this.refusePlan(read.at(-1)?.expression);
        read.push({ expression: this.statement(), first, comma: first.tokenType === Tokens.Comma ? first : undefined });
      } catch (error) {
        this.depth = depth;
        this.recover(error, first, read, block);
      }
    }
    return joinStatementCalls(read, this.findings);
  }

  /** A block cannot outlast the interpolation or tag that it began in. */
  private seesEndOfBlock(): boolean {
    const closed = closes(this.peek());
    return closed === 'brace' || closed === 'string' || closed === 'tag' || this.sees(Tokens.StringMiddle);
  }

  protected readBlock(): void {
    this.statements(this.advance());
    this.skipIf(Tokens.CloseBrace);
  }

  private refusePlan(previous: Expression | undefined): void {
    if (this.sees(Tokens.Name) && this.seesAfterNext(Tokens.Name) && !isStatementFunction(previous)) {
      this.refuse('unsupported-plan', this.peek(), 'Plans are not supported', BOLT_HINT);
    }
  }

  protected block(): Ast.Block {
    const open = this.take(Tokens.OpenBrace);
    const statements = this.statements(open);
    this.take(Tokens.CloseBrace);
    return { kind: 'block', offset: open.offset, length: this.lengthFrom(open), statements };
  }

  protected statement(): Expression {
    let left = this.resource();
    while (this.sees(Tokens.ChainingArrow)) {
      const { image, offset, length } = this.advance();
      const operator = image as Ast.Relationship['operator'];
      left = { kind: 'relationship', offset, length, operator, left, right: this.resource() };
    }
    return this.sees(Tokens.AssignmentOperator) ? this.assignment(left) : left;
  }

  private assignment(target: Expression): Expression {
    const token = this.advance();
    this.descend();
    const value = this.statement();
    this.depth--;
    if (token.tokenType !== Tokens.Equals) {
      const message = `The operator '${token.image}' is no longer supported`;
      this.findings.error('removed-operator', token, message, 'Assign the result to a new variable.');
    }
    return { kind: 'assignment', offset: token.offset, length: token.length, target, value };
  }

  private resource(): Expression {
    const marker = this.sees(Tokens.At) ? this.advance() : undefined;
    this.resourceStart = this.peek();
    let node = this.expression();
    while (this.sees(Tokens.OpenBrace)) {
      this.descend();
      node = this.resourceBraces(node);
      this.depth--;
    }
    return marker ? withForm(marker, node, this.findings) : node;
  }

  private resourceBraces(type: Expression): Expression {
    if (type.kind === 'call' && type.callee.kind === 'word' && type.callee.value === 'apply') {
      this.refuse('unsupported-apply-block', type, 'Apply blocks are not supported', BOLT_HINT);
    }
    const open = this.advance();
    if (this.seesTitle()) return this.declaration(type);
    const attributes = this.attributes();
    this.take(Tokens.CloseBrace);
    return untitledBraces(type, attributes, this.spanFrom(open), this.findings);
  }

  private seesTitle(): boolean {
    if (!this.sees(Tokens.AttributeName)) return !this.sees(Tokens.Comma) && !this.sees(Tokens.CloseBrace);
    return this.sees(Tokens.ValueStart) && !this.seesAfterNext(Tokens.AttributeArrow);
  }

  private declaration(type: Expression): Ast.ResourceDeclaration {
    const bodies = [this.resourceBody(type)];
    while (this.skipIf(Tokens.Semicolon) && !this.sees(Tokens.CloseBrace)) bodies.push(this.resourceBody(type));
    this.take(Tokens.CloseBrace);
    const length = this.lengthFrom(type);
    for (const body of bodies) body.length = length;
    return { kind: 'resource', offset: type.offset, length, form: 'regular', type, bodies };
  }

  private resourceBody({ offset }: Expression): GrowingBody {
    const title = this.expression();
    this.take(Tokens.Colon);
    return { offset, length: 0, title, attributes: this.attributes() };
  }

  /** The first attribute may be missing, so a comma may lead as well as trail. */
  protected attributes(): Ast.Attribute[] {
    const attributes = this.sees(Tokens.AttributeName) ? [this.attribute()] : [];
    while (this.skipIf(Tokens.Comma) && this.sees(Tokens.AttributeName)) attributes.push(this.attribute());
    return attributes;
  }

  private attribute(): Ast.Attribute {
    const name = this.advance();
    const arrow = this.take(Tokens.AttributeArrow);
    if (name.tokenType === Tokens.Star && arrow.tokenType !== Tokens.FatArrow) this.unexpected("'=>'", arrow);
    const value = this.expression();
    const operator = arrow.image as Ast.Attribute['operator'];
    return { offset: name.offset, length: this.lengthFrom(name), name: name.image, operator, value };
  }

  private branch(kind: Ast.Conditional['kind']): Ast.Conditional {
    const { offset, length } = this.advance();
    return { kind, offset, length, test: this.expression(), body: this.block() };
  }

  private elseBlock(): Ast.Block | undefined {
    return this.skipIf(Tokens.Else) ? this.block() : undefined;
  }

  private ifChain(): Ast.Conditional {
    const first = this.branch('if');
    const others: Ast.Conditional[] = [];
    while (this.sees(Tokens.Elsif)) others.push(this.branch('if'));
    let otherwise: Ast.Conditional['otherwise'] = this.elseBlock();
    for (const branch of others.reverse()) otherwise = { ...branch, otherwise };
    return { ...first, otherwise };
  }

  private unless(): Ast.Conditional {
    return { ...this.branch('unless'), otherwise: this.elseBlock() };
  }

  private caseStatement(): Ast.Case {
    const { offset, length } = this.advance();
    const test = this.expression();
    const options: Ast.Case['options'][number][] = [];
    this.take(Tokens.OpenBrace);
    do {
      const values = this.commaList(Tokens.Colon, () => this.expression(), false);
      this.take(Tokens.Colon);
      options.push({ values, body: this.block() });
    } while (this.sees(Tokens.ValueStart));
    this.take(Tokens.CloseBrace);
    return { kind: 'case', offset, length, test, options };
  }

  private renderTag(): Ast.RenderExpression {
    const open = this.advance();
    const operand = this.seesBlock() ? this.block() : this.expression();
    this.take(Tokens.RenderClose);
    return { kind: 'renderExpression', offset: open.offset, length: this.lengthFrom(open), operand };
  }

  /** In `<%= { … } %>` the braces are a hash if they are empty or hold a `=>` of their own. */
  private seesBlock(): boolean {
    if (!this.sees(Tokens.OpenBrace) || this.seesAfterNext(Tokens.CloseBrace)) return false;
    for (let distance = 2, depth = 1; depth > 0 && this.peek(distance).tokenType !== Tokens.End; distance++) {
      const token = this.peek(distance);
      if (token.tokenType === Tokens.FatArrow && depth === 1) return false;
      depth += nestingChange(token);
    }
    return true;
  }
}
