import type { Expression } from '../ast.ts';
import type * as Ast from '../ast.ts';
import { Tokens, type Token, type TokenType } from '../lexer/tokens.ts';
import { scalarNode, type Statement } from './nodes.ts';
import { StatementGrammar } from './statements.ts';

type NodeMatch = Ast.NodeDefinition['matches'][number];

const WHOLE_NODE_NAMES: ReadonlySet<TokenType> = new Set([Tokens.String, Tokens.Word, Tokens.Regex, Tokens.Default]);

const placeOf = ({ offset, length }: Token): Ast.Located => ({ offset, length });
const asWord = ({ image, offset, length }: Token): Ast.Word => ({ kind: 'word', offset, length, value: image });

/** `type A = { … }` and `type A = Parent { … }` are short for `Object[{ … }]`. */
function objectType(hash: Ast.HashLiteral, parent?: Ast.TypeName): Expression {
  const { offset, length } = parent ?? hash;
  if (parent?.name === 'Object' || parent?.name === 'TypeSet') {
    return { kind: 'access', offset, length, target: parent, keys: [hash] };
  }
  const key: Ast.Word = { kind: 'word', offset, length, value: 'parent' };
  const entries = parent ? [...hash.entries, { key, value: parent }] : hash.entries;
  const target: Ast.TypeName = { kind: 'typeName', offset, length, name: 'Object' };
  return { kind: 'access', offset, length, target, keys: [{ ...hash, entries }] };
}

/** The whole language: definitions, on top of statements and expressions. It throws only past a limit. */
export class Grammar extends StatementGrammar {
  /** The enclosing classes' names, each followed by `::`. */
  private namespace = '';

  manifest(): Ast.Manifest {
    return { body: this.wholeBody([]) };
  }

  template(): Ast.Template {
    const first = this.peek();
    const read: Statement[] = [];
    let parameters: Ast.Parameter[] | undefined;
    try {
      if (this.sees(Tokens.Pipe)) parameters = this.pipedParameters();
    } catch (error) {
      this.depth = 0;
      this.recover(error, first, read, undefined);
    }
    return { parameters, body: this.wholeBody(read) };
  }

  private wholeBody(read: Statement[]): Ast.Block {
    return { kind: 'block', offset: 0, length: 0, statements: this.statements(undefined, read) };
  }

  protected override compound(): Expression {
    switch (this.peek().tokenType) {
      case Tokens.Class:
        return this.classKeyword();
      case Tokens.Define:
        return this.definedType();
      case Tokens.Function:
        return this.functionDefinition();
      case Tokens.Node:
        return this.nodeDefinition();
      case Tokens.Type:
        return this.typeKeyword();
      default:
        return super.compound();
    }
  }

  private parameterList(): Ast.Parameter[] {
    return this.skipIf(Tokens.AnyParenthesis) ? this.parametersUpTo(Tokens.CloseParenthesis) : [];
  }

  /** A definition, or the start of `class { 'name': }`. */
  private classKeyword(): Expression {
    const keyword = this.advance();
    if (this.sees(Tokens.DefinitionName)) return this.classDefinition(keyword);
    const declares = keyword === this.resourceStart && this.sees(Tokens.OpenBrace);
    return declares ? asWord(keyword) : this.unexpected('the name of a class, without quotes');
  }

  private classDefinition(keyword: Token): Ast.ClassDefinition {
    const outer = this.namespace;
    const written = this.advance();
    const name = outer + written.image;
    const parameters = this.parameterList();
    const parent = this.skipIf(Tokens.Inherits) ? this.parentClass() : undefined;
    this.namespace = `${name}::`;
    try {
      const body = this.block();
      return { kind: 'class', ...this.spanFrom(keyword), name, nameAt: placeOf(written), parameters, parent, body };
    } finally {
      this.namespace = outer;
    }
  }

  private parentClass(): Ast.Word {
    const isNamed = this.sees(Tokens.DefinitionName) || this.sees(Tokens.Default);
    return isNamed ? asWord(this.advance()) : this.unexpected('the name of a class');
  }

  private definedType(): Ast.ClassDefinition {
    const keyword = this.advance();
    const written = this.take(Tokens.DefinitionName);
    const name = this.namespace + written.image;
    const parameters = this.parameterList();
    const body = this.block();
    return { kind: 'define', ...this.spanFrom(keyword), name, nameAt: placeOf(written), parameters, body };
  }

  private functionDefinition(): Ast.FunctionDefinition {
    const keyword = this.advance();
    const written = this.take(Tokens.DefinitionName);
    const [name, nameAt] = [written.image, placeOf(written)];
    const parameters = this.parameterList();
    const returnType = this.returnType();
    const body = this.block();
    return { kind: 'function', ...this.spanFrom(keyword), name, nameAt, parameters, returnType, body };
  }

  private nodeDefinition(): Ast.NodeDefinition {
    const keyword = this.advance();
    if (!this.seesNodeMatch()) this.refuseNodeName();
    const matches = this.commaList(Tokens.OpenBrace, () => this.nodeMatch());
    if (this.sees(Tokens.Inherits)) {
      const hint = 'Move what the nodes share into a class, and include it.';
      this.refuse('node-inheritance', this.peek(), 'Node inheritance is not supported since Puppet 4', hint);
    }
    const body = this.block();
    return { kind: 'node', ...this.spanFrom(keyword), matches, body };
  }

  private refuseNodeName(): never {
    if (!this.sees(Tokens.StringStart)) this.unexpected("a node's name");
    this.refuse('illegal-node-name', this.peek(), "An interpolated expression is not allowed in a node's name");
  }

  private seesNodeMatch(): boolean {
    return this.sees(Tokens.HostnamePart) || WHOLE_NODE_NAMES.has(this.peek().tokenType);
  }

  private nodeMatch(): NodeMatch {
    if (!this.seesNodeMatch()) this.unexpected("a node's name, without interpolation");
    const first = this.advance();
    if (WHOLE_NODE_NAMES.has(first.tokenType)) return scalarNode(first, this.findings) as NodeMatch;
    let value = first.image;
    while (this.skipIf(Tokens.Dot)) value += `.${this.take(Tokens.HostnamePart).image}`;
    return { kind: 'string', ...this.spanFrom(first), value };
  }

  /** A type alias, or the start of a call to the function `type`. */
  private typeKeyword(): Expression {
    const keyword = this.advance();
    if (this.sees(Tokens.OpenParenthesis)) return asWord(keyword);
    if (!this.sees(Tokens.TypeName)) this.unexpected("a type name after 'type'");
    const written = this.advance();
    const name = written.image;
    if (this.sees(Tokens.OpenBracket)) {
      this.refuse('unsupported-type-mapping', keyword, 'Mapping a Runtime type to a data type is not supported');
    }
    if (this.sees(Tokens.OpenBrace) || this.sees(Tokens.Inherits)) {
      const hint = `Write type ${name} = Object[{ … }].`;
      this.refuse('unsupported-type-definition', keyword, "A type cannot be defined without '='", hint);
    }
    this.take(Tokens.Equals);
    const type = this.aliasedType();
    return { kind: 'typeAlias', ...this.spanFrom(keyword), name, nameAt: placeOf(written), type };
  }

  private aliasedType(): Expression {
    if (this.sees(Tokens.OpenBrace)) return objectType(this.hash());
    if (!this.sees(Tokens.TypeName)) this.unexpected('a data type');
    const type = this.typeReference(true);
    return type.kind === 'typeName' && this.sees(Tokens.OpenBrace) ? objectType(this.hash(), type) : type;
  }
}
