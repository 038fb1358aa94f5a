import type { IOrAlt } from 'chevrotain';
import type { Expression } from '../ast.ts';
import type * as Ast from '../ast.ts';
import { Tokens, type Token } from '../lexer/tokens.ts';
import type { Statement } from './nodes.ts';
import { StatementGrammar } from './statements.ts';

type NodeMatch = Ast.NodeDefinition['matches'][number];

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

/** The whole language: definitions, on top of statements and expressions. */
export class Grammar extends StatementGrammar {
  /** The enclosing classes' names, each followed by `::`. */
  private namespace = '';

  readonly manifest = this.RULE('manifest', (): Ast.Manifest => ({ body: this.wholeBody() }));

  readonly template = this.RULE('template', (): Ast.Template => {
    const [first, read] = [this.peek(), []];
    let parameters: Ast.Parameter[] | undefined;
    try {
      parameters = this.OPTION(() => this.SUBRULE(this.pipedParameters));
    } catch (error) {
      this.recover(error, first, read, undefined);
    }
    return { parameters, body: this.wholeBody(read) };
  });

  /** Rules are fields, so the grammar can be analysed only once the constructor has returned. */
  static build(): Grammar {
    const grammar = new Grammar();
    grammar.performSelfAnalysis();
    return grammar;
  }

  private wholeBody(read: Statement[] = []): Ast.Block {
    return {
      kind: 'block',
      offset: 0,
      length: 0,
      statements: this.SUBRULE(this.statements, { ARGS: [undefined, read] }),
    };
  }

  protected override compoundForms(): IOrAlt<Expression>[] {
    return [
      ...super.compoundForms(),
      { ALT: () => this.SUBRULE(this.classKeyword) },
      { ALT: () => this.SUBRULE(this.definedType) },
      { ALT: () => this.SUBRULE(this.functionDefinition) },
      { ALT: () => this.SUBRULE(this.nodeDefinition) },
      { ALT: () => this.SUBRULE(this.typeKeyword) },
    ];
  }

  private readonly parameterList = this.RULE('parameterList', (): Ast.Parameter[] => {
    const parameters = this.OPTION(() => {
      this.take(Tokens.AnyParenthesis);
      const inside = this.commaList(Tokens.CloseParenthesis, () => this.SUBRULE(this.parameter));
      this.take(Tokens.CloseParenthesis);
      return inside;
    });
    return parameters ?? [];
  });

  /** A definition, or the start of `class { 'name': }`. */
  private readonly classKeyword = this.RULE('classKeyword', (): Expression => {
    const keyword = this.take(Tokens.Class);
    const definition = this.OPTION((): Expression => {
      const outer = this.namespace;
      const written = this.take(Tokens.DefinitionName);
      const name = outer + written.image;
      const parameters = this.SUBRULE(this.parameterList);
      const parent = this.OPTION1(() => {
        this.take(Tokens.Inherits);
        const DEF = [{ ALT: () => this.take(Tokens.DefinitionName) }, { ALT: () => this.take(Tokens.Default) }];
        return asWord(this.OR({ DEF, ERR_MSG: 'the name of a class' }));
      });
      this.namespace = `${name}::`;
      try {
        const body = this.SUBRULE(this.block);
        return { kind: 'class', ...this.spanFrom(keyword), name, nameAt: placeOf(written), parameters, parent, body };
      } finally {
        this.namespace = outer;
      }
    });
    if (definition) return definition;
    const declares = keyword === this.resourceStart && this.sees(Tokens.OpenBrace);
    return declares ? asWord(keyword) : this.unexpected('the name of a class, without quotes');
  });

  private readonly definedType = this.RULE('definedType', (): Ast.ClassDefinition => {
    const keyword = this.take(Tokens.Define);
    const written = this.take(Tokens.DefinitionName);
    const name = this.namespace + written.image;
    const parameters = this.SUBRULE(this.parameterList);
    const body = this.SUBRULE(this.block);
    return { kind: 'define', ...this.spanFrom(keyword), name, nameAt: placeOf(written), parameters, body };
  });

  private readonly functionDefinition = this.RULE('functionDefinition', (): Ast.FunctionDefinition => {
    const keyword = this.take(Tokens.Function);
    const written = this.take(Tokens.DefinitionName);
    const parameters = this.SUBRULE(this.parameterList);
    const returnType = this.OPTION(() => this.SUBRULE(this.returnType));
    const body = this.SUBRULE(this.block);
    return {
      kind: 'function',
      ...this.spanFrom(keyword),
      name: written.image,
      nameAt: placeOf(written),
      parameters,
      returnType,
      body,
    };
  });

  private readonly nodeDefinition = this.RULE('nodeDefinition', (): Ast.NodeDefinition => {
    const keyword = this.take(Tokens.Node);
    const matches = this.commaList(Tokens.OpenBrace, () => this.SUBRULE(this.nodeMatch));
    if (matches.length === 0) this.refuseNodeName();
    if (this.sees(Tokens.Inherits)) {
      const hint = 'Move what the nodes share into a class, and include it.';
      this.refuse('node-inheritance', this.peek(), 'Node inheritance is not supported since Puppet 4', hint);
    }
    const body = this.SUBRULE(this.block);
    return { kind: 'node', ...this.spanFrom(keyword), matches, body };
  });

  private refuseNodeName(): never {
    if (!this.sees(Tokens.StringStart)) this.unexpected("a node's name");
    this.refuse('illegal-node-name', this.peek(), "An interpolated expression is not allowed in a node's name");
  }

  private readonly nodeMatch = this.RULE('nodeMatch', (): NodeMatch => {
    const dotted = (): Expression => {
      const first = this.take(Tokens.HostnamePart);
      let value = first.image;
      this.MANY(() => (value += this.take(Tokens.Dot).image + this.take(Tokens.HostnamePart).image));
      return { kind: 'string', ...this.spanFrom(first), value };
    };
    const literals = [Tokens.String, Tokens.Word, Tokens.Regex, Tokens.Default].map((type) => ({
      ALT: () => this.scalar(this.take(type)),
    }));
    return this.OR({
      DEF: [{ ALT: dotted }, ...literals],
      ERR_MSG: "a node's name, without interpolation",
    }) as NodeMatch;
  });

  /** A type alias, or the start of a call to the function `type`. */
  private readonly typeKeyword = this.RULE('typeKeyword', (): Expression => {
    const keyword = this.take(Tokens.Type);
    const alias = this.OPTION((): Expression => {
      const written = this.take(Tokens.TypeName);
      const name = written.image;
      if (this.sees(Tokens.OpenBracket)) {
        this.refuse('unsupported-type-mapping', keyword, 'Mapping a Runtime type to a data type is not supported');
      }
      if (this.sees(Tokens.OpenBrace) || this.sees(Tokens.Inherits)) {
        const hint = `Write type ${name} = Object[{ … }].`;
        this.refuse('unsupported-type-definition', keyword, "A type cannot be defined without '='", hint);
      }
      this.take(Tokens.Equals);
      const type = this.SUBRULE(this.aliasedType);
      return { kind: 'typeAlias', ...this.spanFrom(keyword), name, nameAt: placeOf(written), type };
    });
    if (alias) return alias;
    return this.sees(Tokens.OpenParenthesis) ? asWord(keyword) : this.unexpected("a type name after 'type'");
  });

  private readonly aliasedType = this.RULE('aliasedType', (): Expression => {
    const named = (): Expression => {
      const type = this.SUBRULE(this.typeReference, { ARGS: [true] });
      const hash = this.OPTION({ GATE: () => type.kind === 'typeName', DEF: () => this.SUBRULE(this.hash) });
      return hash && type.kind === 'typeName' ? objectType(hash, type) : type;
    };
    const DEF = [{ ALT: named }, { ALT: () => objectType(this.SUBRULE(this.hash)) }];
    return this.OR({ DEF, ERR_MSG: 'a data type' });
  });
}
