import type { Attribute, Expression, Lambda, Parameter } from './ast.ts';

type Visit = (child: Expression) => void;

export function visitParameters(parameters: readonly Parameter[], visit: Visit): void {
  for (const parameter of parameters) {
    if (parameter.type) visit(parameter.type);
    if (parameter.default) visit(parameter.default);
  }
}

function visitLambda({ parameters, returnType, body }: Lambda, visit: Visit): void {
  visitParameters(parameters, visit);
  if (returnType) visit(returnType);
  visit(body);
}

function visitAttributes(attributes: readonly Attribute[], visit: Visit): void {
  for (const { value } of attributes) visit(value);
}

/** Calls `visit` with each expression directly inside `node`. */
export function forEachChild(node: Expression, visit: Visit, options?: { readonly intoLambdas: boolean }): void {
  switch (node.kind) {
    case 'interpolation':
      for (const part of node.parts) if (typeof part !== 'string') visit(part);
      return;
    case 'heredoc':
      return visit(node.text);
    case 'array':
      return node.items.forEach(visit);
    case 'hash':
      return node.entries.forEach(({ key, value }) => (visit(key), visit(value)));
    case 'not':
    case 'negate':
    case 'splat':
    case 'parenthesized':
    case 'renderExpression':
      return visit(node.operand);
    case 'binary':
    case 'relationship':
      visit(node.left);
      return visit(node.right);
    case 'assignment':
      visit(node.target);
      return visit(node.value);
    case 'access':
      visit(node.target);
      return node.keys.forEach(visit);
    case 'call':
      visit(node.callee);
      node.args.forEach(visit);
      if (node.lambda && options?.intoLambdas !== false) visitLambda(node.lambda, visit);
      return;
    case 'block':
      return node.statements.forEach(visit);
    case 'if':
    case 'unless':
      visit(node.test);
      visit(node.body);
      if (node.otherwise) visit(node.otherwise);
      return;
    case 'case':
      visit(node.test);
      return node.options.forEach(({ values, body }) => (values.forEach(visit), visit(body)));
    case 'selector':
      visit(node.test);
      return node.options.forEach(({ match, value }) => (visit(match), visit(value)));
    case 'resource':
      visit(node.type);
      return node.bodies.forEach(({ title, attributes }) => (visit(title), visitAttributes(attributes, visit)));
    case 'defaults':
    case 'override':
      visit(node.target);
      return visitAttributes(node.attributes, visit);
    case 'collector':
      visit(node.type);
      if (node.query) visit(node.query);
      return visitAttributes(node.attributes, visit);
    case 'class':
    case 'define':
      visitParameters(node.parameters, visit);
      return visit(node.body);
    case 'node':
      node.matches.forEach(visit);
      return visit(node.body);
    case 'function':
      return visitLambda(node, visit);
    case 'typeAlias':
      return visit(node.type);
    default:
  }
}

/** The first variable that `node` reads, outside any lambda. */
export function firstVariable(node: Expression): Expression | undefined {
  if (node.kind === 'variable') return node;
  let found: Expression | undefined;
  forEachChild(node, (child) => (found ??= firstVariable(child)), { intoLambdas: false });
  return found;
}
