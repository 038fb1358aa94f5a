import type { Attribute, Call, Collector, Expression, HashLiteral, Variable } from '../ast.ts';
import type { Findings } from '../findings.ts';
import { checkParameters } from './definitions.ts';
import { checkUnusedValues } from './effects.ts';
import { isDefinition, labelOf } from './labels.ts';
import { patternFault } from './pattern.ts';

const VARIABLE_NAME = /^(?:(?:::)?(?:[a-z]\w*::)*[a-z_]\w*|0|[1-9]\d*)$/;
const QUERY_TERMS: ReadonlySet<string> = new Set(['variable', 'word', 'integer', 'float', 'string', 'boolean']);

function checkHasValue(node: Expression, findings: Findings): void {
  if (node.kind === 'collector' || isDefinition(node)) {
    findings.error('no-value', node, `Invalid use of an expression: a ${labelOf(node)} does not produce a value`);
  }
}

function checkVariable(node: Variable, findings: Findings): void {
  if (VARIABLE_NAME.test(node.name)) return;
  const hint = /^\d/.test(node.name)
    ? 'A name that begins with a digit must be a plain decimal number, as in $1.'
    : "Each part of a name begins with a lower-case letter (the last may begin with '_'), and has no '-'.";
  findings.error('illegal-variable-name', node, `Illegal variable name '$${node.name}'`, hint);
}

function checkAssignable(target: Expression, findings: Findings): void {
  const refuse = (what: string, hint?: string): void =>
    findings.error('illegal-assignment', target, `Illegal attempt to assign to ${what}`, hint);
  if (target.kind === 'array') target.items.forEach((item) => checkAssignable(item, findings));
  else if (target.kind === 'access') refuse('an element', 'Values never change; make a new one with +.');
  else if (target.kind === 'word') refuse('a bare word', `Did you mean '$${target.value}'?`);
  else if (target.kind !== 'variable') refuse(`this ${labelOf(target)}`);
  else if (/^\d+$/.test(target.name)) refuse(`the numeric match variable '$${target.name}'`);
  else if (target.name.includes('::')) refuse(`'$${target.name}', a variable in another namespace`);
}

function checkCall(node: Call, findings: Findings): void {
  const { callee, lambda } = node;
  const named = callee.kind === 'access' ? callee.target : callee;
  if (callee.kind === 'renderText') {
    const message = "Ambiguous '(' after template text; a template's parameters go between pipes, before any text";
    findings.error('illegal-call', node, message);
  } else if (callee.kind !== 'word' && named.kind !== 'typeName') {
    findings.error('illegal-call', callee, `This ${labelOf(callee)} is unacceptable as a function name`);
  }
  if (lambda) checkParameters(lambda.parameters, 'lambda', findings);
}

/** Equal for keys that are the same constant; undefined for a key that must be evaluated. */
function constantKey(node: Expression): string | undefined {
  const join = (nodes: readonly Expression[]): string | undefined => {
    const keys = nodes.map(constantKey);
    return keys.includes(undefined) ? undefined : keys.join(', ');
  };
  switch (node.kind) {
    case 'string':
    case 'word':
      return `'${node.value.replaceAll(/['\\]/g, '\\$&')}'`;
    case 'integer':
      return node.digits;
    case 'float':
      return node.value.toExponential();
    case 'boolean':
      return String(node.value);
    case 'undef':
    case 'default':
      return node.kind;
    case 'regex':
      return `/${node.pattern}/`;
    case 'array':
    case 'hash': {
      const inside = join(node.kind === 'array' ? node.items : node.entries.flatMap(({ key, value }) => [key, value]));
      return inside === undefined ? undefined : node.kind === 'array' ? `[${inside}]` : `{${inside}}`;
    }
    default:
      return undefined;
  }
}

function checkHash({ entries }: HashLiteral, findings: Findings): void {
  const seen = new Set<string | undefined>();
  for (const { key, value } of entries) {
    checkHasValue(key, findings);
    checkHasValue(value, findings);
    const constant = constantKey(key);
    if (constant !== undefined && seen.has(constant)) {
      findings.warning('duplicate-key', key, `The key ${constant} is declared more than once`);
    }
    seen.add(constant);
  }
}

function checkOptions(owner: Expression, matches: readonly Expression[], findings: Findings): void {
  for (const match of matches) checkHasValue(match, findings);
  const second = matches.filter(({ kind }) => kind === 'default')[1];
  if (second) findings.error('duplicate-default', second, `This ${labelOf(owner)} already has a 'default' entry`);
}

function checkAttributes(owner: Expression, attributes: readonly Attribute[], findings: Findings): void {
  for (const attribute of attributes) {
    checkHasValue(attribute.value, findings);
    if (attribute.operator === '+>' && owner.kind !== 'override' && owner.kind !== 'collector') {
      const message = `Illegal +> on '${attribute.name}' in a ${labelOf(owner)}`;
      findings.error('illegal-append', attribute, message, 'Only an override or a collector can add to a value.');
    }
  }
  const second = owner.kind === 'resource' && attributes.filter(({ name }) => name === '*')[1];
  if (second)
    findings.error('duplicate-splat', second, "Unfolding with '* =>' can be used only once in a resource body");
}

function checkQuery(node: Expression, findings: Findings): void {
  if (node.kind === 'parenthesized') return checkQuery(node.operand, findings);
  if (node.kind === 'binary' && (node.operator === 'and' || node.operator === 'or')) {
    checkQuery(node.left, findings);
    return checkQuery(node.right, findings);
  }
  if (node.kind === 'binary' ? node.operator === '==' || node.operator === '!=' : QUERY_TERMS.has(node.kind)) return;
  const message = `Illegal query expression: this ${labelOf(node)} cannot be used in a query`;
  findings.error('illegal-query', node, message, "A query holds only ==, !=, 'and', 'or' and parentheses.");
}

function checkCollector(node: Collector, findings: Findings): void {
  if (node.type.kind !== 'typeName') {
    const message = `This ${labelOf(node.type)} is unacceptable as the type name of a collector`;
    findings.error('illegal-collector', node.type, message, 'Write a capitalized resource type, as in File <| |>.');
  }
  if (node.query) checkQuery(node.query, findings);
  checkAttributes(node, node.attributes, findings);
}

/** The checks on one node that is not a definition. Its children get their own turn. */
export function checkExpression(node: Expression, findings: Findings): void {
  switch (node.kind) {
    case 'variable':
      return checkVariable(node, findings);
    case 'regex': {
      const fault = patternFault(node.pattern);
      if (fault) findings.error('invalid-regexp', node, `Invalid regular expression: ${fault}`);
      return;
    }
    case 'interpolation':
      for (const part of node.parts) if (typeof part !== 'string') checkHasValue(part, findings);
      return;
    case 'array':
      return node.items.forEach((item) => checkHasValue(item, findings));
    case 'hash':
      return checkHash(node, findings);
    case 'not':
    case 'negate':
    case 'splat':
    case 'parenthesized':
    case 'renderExpression':
      return checkHasValue(node.operand, findings);
    case 'binary':
    case 'relationship':
      for (const side of [node.left, node.right]) {
        if (node.kind === 'binary' || side.kind !== 'collector') checkHasValue(side, findings);
      }
      return;
    case 'assignment':
      checkAssignable(node.target, findings);
      return checkHasValue(node.value, findings);
    case 'call':
      return checkCall(node, findings);
    case 'block':
      return checkUnusedValues(node, findings);
    case 'if':
    case 'unless':
      return checkHasValue(node.test, findings);
    case 'case':
      checkHasValue(node.test, findings);
      return checkOptions(
        node,
        node.options.flatMap(({ values }) => values),
        findings,
      );
    case 'selector':
      checkHasValue(node.test, findings);
      return checkOptions(
        node,
        node.options.map(({ match }) => match),
        findings,
      );
    case 'resource':
      return node.bodies.forEach(({ attributes }) => checkAttributes(node, attributes, findings));
    case 'defaults':
    case 'override':
      return checkAttributes(node, node.attributes, findings);
    case 'collector':
      return checkCollector(node, findings);
    default:
  }
}
