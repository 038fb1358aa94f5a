import type { Definition, Expression } from '../ast.ts';

const LABELS: Readonly<Record<Expression['kind'], string>> = {
  string: 'string',
  integer: 'number',
  float: 'number',
  boolean: 'Boolean',
  regex: 'regular expression',
  undef: "'undef'",
  default: "'default'",
  word: 'bare word',
  typeName: 'type name',
  variable: 'variable',
  interpolation: 'string',
  heredoc: 'heredoc',
  array: 'array',
  hash: 'hash',
  not: "'!' expression",
  negate: 'negation',
  splat: 'splat',
  parenthesized: 'expression in parentheses',
  binary: 'operation',
  assignment: 'assignment',
  relationship: 'relationship',
  access: "'[]' expression",
  call: 'function call',
  block: 'block',
  if: "'if' statement",
  unless: "'unless' statement",
  case: "'case' statement",
  selector: 'selector',
  resource: 'resource declaration',
  defaults: 'resource default',
  override: 'resource override',
  collector: 'collector',
  renderText: 'template text',
  renderExpression: "'<%=' tag",
  class: 'class definition',
  define: 'defined type',
  node: 'node definition',
  function: 'function definition',
  invalid: 'statement',
  typeAlias: 'type alias',
};

/** What a message calls a node, without an article. */
export const labelOf = (node: Expression): string =>
  node.kind === 'binary' ? `'${node.operator}' expression` : LABELS[node.kind];

export const isDefinition = (node: Expression): node is Definition =>
  node.kind === 'class' ||
  node.kind === 'define' ||
  node.kind === 'node' ||
  node.kind === 'function' ||
  node.kind === 'typeAlias';
