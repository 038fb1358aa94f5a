/** The syntax tree: immutable plain data that JSON can carry. It has never heard of a value. */

/** Where a node stands in its `Source`. Errors and a resource's `line` use the same `offset` as Puppet does. */
export interface Located {
  readonly offset: number;
  readonly length: number;
}

interface Node<Kind extends string> extends Located {
  readonly kind: Kind;
}

export interface StringLiteral extends Node<'string'> {
  readonly value: string;
}

export interface IntegerLiteral extends Node<'integer'> {
  /** In decimal, so that 64 bits survive. */
  readonly digits: string;
}

export interface FloatLiteral extends Node<'float'> {
  readonly value: number;
}

export interface BooleanLiteral extends Node<'boolean'> {
  readonly value: boolean;
}

export interface RegexLiteral extends Node<'regex'> {
  readonly pattern: string;
}

/** A bare word, such as `present` or `apache::mod`. */
export interface Word extends Node<'word'> {
  readonly value: string;
}

/** A capitalized word, such as `Integer` or `Apache::Vhost`, as written. */
export interface TypeName extends Node<'typeName'> {
  readonly name: string;
}

export interface Variable extends Node<'variable'> {
  /** Without the `$`, with any leading `::`. */
  readonly name: string;
}

/** A double-quoted string or heredoc with interpolation. Margins and escapes are already applied. */
export interface Interpolation extends Node<'interpolation'> {
  readonly parts: readonly (string | Expression)[];
}

/** A heredoc that names a syntax; other heredocs are plain strings or interpolations. */
export interface Heredoc extends Node<'heredoc'> {
  readonly syntax: string;
  readonly text: StringLiteral | Interpolation;
}

export interface ArrayLiteral extends Node<'array'> {
  readonly items: readonly Expression[];
}

export interface HashLiteral extends Node<'hash'> {
  readonly entries: readonly { readonly key: Expression; readonly value: Expression }[];
}

export interface Unary extends Node<'not' | 'negate' | 'splat' | 'parenthesized'> {
  readonly operand: Expression;
}

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%' | '<<' | '>>';
export type ComparisonOperator = '==' | '!=' | '<' | '<=' | '>' | '>=';

export interface Binary extends Node<'binary'> {
  readonly operator: ArithmeticOperator | ComparisonOperator | '=~' | '!~' | 'in' | 'and' | 'or';
  readonly left: Expression;
  readonly right: Expression;
}

export interface Assignment extends Node<'assignment'> {
  /** A variable, or an array of targets. */
  readonly target: Expression;
  readonly value: Expression;
}

export interface Relationship extends Node<'relationship'> {
  readonly operator: '->' | '~>' | '<-' | '<~';
  readonly left: Expression;
  readonly right: Expression;
}

export interface Access extends Node<'access'> {
  readonly target: Expression;
  readonly keys: readonly Expression[];
}

/** Its place is that of its name. */
export interface Parameter extends Located {
  readonly name: string;
  readonly type?: Expression | undefined;
  readonly default?: Expression | undefined;
  readonly capturesRest: boolean;
}

export interface Lambda extends Located {
  readonly parameters: readonly Parameter[];
  readonly returnType?: Expression | undefined;
  readonly body: Block;
}

/** `f(a)`, `f a` and `a.f` alike: a method call's receiver is the first argument. `T(a)` has a type as its callee. */
export interface Call extends Node<'call'> {
  readonly callee: Expression;
  readonly args: readonly Expression[];
  readonly lambda?: Lambda | undefined;
  readonly isMethod: boolean;
}

export interface Block extends Node<'block'> {
  readonly statements: readonly Expression[];
}

export interface Conditional extends Node<'if' | 'unless'> {
  readonly test: Expression;
  readonly body: Block;
  /** An `elsif` is an `if` here. */
  readonly otherwise?: Block | Conditional | undefined;
}

export interface Case extends Node<'case'> {
  readonly test: Expression;
  readonly options: readonly { readonly values: readonly Expression[]; readonly body: Block }[];
}

export interface Selector extends Node<'selector'> {
  readonly test: Expression;
  readonly options: readonly { readonly match: Expression; readonly value: Expression }[];
}

/** Its place begins with its name. */
export interface Attribute extends Located {
  /** `*` for `* => $hash`. */
  readonly name: string;
  readonly operator: '=>' | '+>';
  readonly value: Expression;
}

export interface ResourceBody extends Located {
  readonly title: Expression;
  readonly attributes: readonly Attribute[];
}

export interface ResourceDeclaration extends Node<'resource'> {
  readonly form: 'regular' | 'virtual' | 'exported';
  /** The word `class` for a class declaration. */
  readonly type: Expression;
  readonly bodies: readonly ResourceBody[];
}

/** `File { … }` sets defaults and `File['a'] { … }` overrides. */
export interface ResourceAmendment extends Node<'defaults' | 'override'> {
  readonly target: Expression;
  readonly attributes: readonly Attribute[];
}

export interface Collector extends Node<'collector'> {
  readonly type: Expression;
  readonly exported: boolean;
  readonly query?: Expression | undefined;
  readonly attributes: readonly Attribute[];
}

/** Literal text in a template. */
export interface RenderText extends Node<'renderText'> {
  readonly text: string;
}

/** `<%= … %>` */
export interface RenderExpression extends Node<'renderExpression'> {
  readonly operand: Expression;
}

export interface ClassDefinition extends Node<'class' | 'define'> {
  /** In full, with the names of enclosing classes, and no leading `::`. */
  readonly name: string;
  readonly nameAt: Located;
  readonly parameters: readonly Parameter[];
  readonly parent?: Word | undefined;
  readonly body: Block;
}

export interface NodeDefinition extends Node<'node'> {
  /** Dotted bare names arrive as strings. */
  readonly matches: readonly (StringLiteral | RegexLiteral | Node<'default'>)[];
  readonly body: Block;
}

export interface FunctionDefinition extends Node<'function'>, Lambda {
  readonly name: string;
  readonly nameAt: Located;
}

/** `type A = …`. The forms `type A = { … }` and `type A = B { … }` arrive as `Object[{ … }]`. */
export interface TypeAliasDefinition extends Node<'typeAlias'> {
  readonly name: string;
  readonly nameAt: Located;
  readonly type: Expression;
}

/** Stands for a statement with a syntax error. */
export type Invalid = Node<'invalid'>;

export type Definition = ClassDefinition | NodeDefinition | FunctionDefinition | TypeAliasDefinition;

export type Expression =
  | StringLiteral
  | IntegerLiteral
  | FloatLiteral
  | BooleanLiteral
  | RegexLiteral
  | Node<'undef'>
  | Node<'default'>
  | Word
  | TypeName
  | Variable
  | Interpolation
  | Heredoc
  | ArrayLiteral
  | HashLiteral
  | Unary
  | Binary
  | Assignment
  | Relationship
  | Access
  | Call
  | Block
  | Conditional
  | Case
  | Selector
  | ResourceDeclaration
  | ResourceAmendment
  | Collector
  | RenderText
  | RenderExpression
  | Definition
  | Invalid;

export interface Manifest {
  /** Definitions stay in place here, where they evaluate to `undef`. */
  readonly body: Block;
}

export interface Template {
  /** Undefined when the template has no `<% | … | %>` tag. */
  readonly parameters?: readonly Parameter[] | undefined;
  readonly body: Block;
}
