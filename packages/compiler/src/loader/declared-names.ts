import {
  firstVariable,
  type Block,
  type Expression,
  type FunctionDefinition,
  type NodeDefinition,
  type TypeAliasDefinition,
} from '@bunraku/language';
import { problem, Regexp, type Source, type Span } from '@bunraku/values';
import { spanIn } from './code-files.ts';
import { Definition, type ClassFinder } from './definition.ts';
import { canonicalName } from './names.ts';

export interface Declared<Item> {
  readonly item: Item;
  readonly span: Span;
}

function declare<Item>(table: Map<string, Declared<Item>>, what: string, name: string, item: Item, span: Span): void {
  const earlier = table.get(name);
  if (earlier) {
    throw problem('duplicate-definition', `${what} '${name}' is already defined; cannot redefine`, {
      at: span,
      related: [{ label: 'first defined', at: earlier.span }],
    });
  }
  table.set(name, { item, span });
}

/** Puppet settles the types of the site manifest's parameters as it reads them, before any variable is set. */
function refuseVariables(node: Expression, source: Source): void {
  const variable = firstVariable(node);
  if (!variable) return;
  throw problem('not-a-type', "A parameter's type cannot use a variable in the site manifest", {
    at: spanIn(source, variable),
    hint: 'Check the value in the body, with assert_type.',
  });
}

/** The title that Puppet gives the resource of a node matched by a regular expression. */
const regexpNodeName = (pattern: string): string =>
  `__node_regexp__${pattern
    .toLowerCase()
    .replaceAll(/[^-\w:.]/g, '')
    .replace(/^\.+/, '')}`;

/** What one manifest, or the site manifest's files together, define. */
export class DeclaredNames {
  /** Classes, defined types and nodes share their names. */
  readonly definitions = new Map<string, Declared<Definition>>();
  readonly functions = new Map<string, Declared<FunctionDefinition>>();
  readonly types = new Map<string, Declared<TypeAliasDefinition>>();
  readonly nodePatterns: { readonly pattern: Regexp; readonly node: Definition }[] = [];
  hasNodes = false;

  constructor(
    private readonly moduleName: string,
    private readonly classes: ClassFinder,
  ) {}

  add(block: Block, source: Source): this {
    for (const statement of block.statements) {
      const span = spanIn(source, statement);
      if (statement.kind === 'class' || statement.kind === 'define') {
        const name = canonicalName(statement.name);
        const definition = new Definition(
          statement.kind,
          name,
          this.moduleName,
          [{ ...statement, span }],
          this.classes,
        );
        declare(this.definitions, statement.kind === 'class' ? 'Class' : 'Defined type', name, definition, span);
        if (this.moduleName === '')
          for (const { type } of statement.parameters) if (type) refuseVariables(type, source);
        this.add(statement.body, source);
      } else if (statement.kind === 'node') {
        this.addNode(statement, span);
      } else if (statement.kind === 'function') {
        declare(this.functions, 'Function', canonicalName(statement.name), statement, span);
      } else if (statement.kind === 'typeAlias') {
        declare(this.types, 'Type', canonicalName(statement.name), statement, span);
      }
    }
    return this;
  }

  find(kind: Definition['kind'], name: string): Definition | undefined {
    const definition = this.definitions.get(name)?.item;
    return definition?.kind === kind ? definition : undefined;
  }

  private addNode({ matches, body }: NodeDefinition, span: Span): void {
    this.hasNodes = true;
    for (const match of matches) {
      let name = 'default';
      if (match.kind === 'string') name = match.value.toLowerCase();
      else if (match.kind === 'regex') name = regexpNodeName(match.pattern);
      const node = new Definition('node', name, this.moduleName, [{ span, body }]);
      declare(this.definitions, 'Node', name, node, span);
      if (match.kind === 'regex') this.nodePatterns.push({ pattern: Regexp.of(match.pattern), node });
    }
  }
}
