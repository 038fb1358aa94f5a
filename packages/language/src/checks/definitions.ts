import type { Definition, Expression, NodeDefinition, Parameter } from '../ast.ts';
import { forEachChild } from '../children.ts';
import type { Findings } from '../findings.ts';
import { checkLastStatement } from './effects.ts';
import { labelOf } from './labels.ts';

/** Where a statement stands: directly in a file, directly in a class, or anywhere else. */
export type Level = 'file' | 'class' | 'inner';

const DEFINITION_NAME = /^[a-z]\w*(?:::[a-z]\w*)*$/;
const PARAMETER_NAME = /^[a-z_]\w*$/;
const RESERVED_TYPE_NAMES: ReadonlySet<string> = new Set(
  `any array boolean collection enum float hash init integer numeric object optional pattern regexp runtime scalar
   semver semverrange sensitive string struct timespan timestamp tuple type typeset unit variant`.split(/\s+/),
);

function checkNoAssignment(node: Expression, findings: Findings): void {
  if (node.kind === 'assignment') {
    findings.error('illegal-assignment', node, "An assignment is not allowed in a parameter's default value");
  } else {
    forEachChild(node, (child) => checkNoAssignment(child, findings), { intoLambdas: false });
  }
}

export function checkParameters(
  parameters: readonly Parameter[],
  owner: 'class' | 'define' | 'function' | 'lambda' | 'template',
  findings: Findings,
): void {
  const isResource = owner === 'class' || owner === 'define';
  const seen = new Set<string>();
  for (const parameter of parameters) {
    const { name } = parameter;
    if (!PARAMETER_NAME.test(name)) {
      const hint = "A parameter's name begins with a lower-case letter or '_', and has no '::'.";
      findings.error('illegal-parameter-name', parameter, `Illegal parameter name '$${name}'`, hint);
    }
    if (isResource && (name === 'name' || name === 'title')) {
      findings.error('reserved-parameter', parameter, `The parameter $${name} redefines a built-in parameter`);
    }
    // Puppet lets a lambda repeat a name, as in |$_, $_|.
    if (seen.has(name) && owner !== 'lambda') {
      findings.error('duplicate-parameter', parameter, `The parameter '${name}' is declared more than once`);
    }
    seen.add(name);
    if (parameter.capturesRest && (isResource || owner === 'template')) {
      findings.error(
        'illegal-rest-parameter',
        parameter,
        `A ${owner} cannot have a 'captures rest' parameter (*$${name})`,
      );
    } else if (parameter.capturesRest && owner === 'lambda' && parameter !== parameters.at(-1)) {
      findings.error(
        'illegal-rest-parameter',
        parameter,
        `The parameter *$${name} captures the rest, so it must be last`,
      );
    }
    if (parameter.default) checkNoAssignment(parameter.default, findings);
  }
}

function checkLevel(node: Definition, level: Level, findings: Findings): void {
  const mayBeInClass = node.kind !== 'function' && node.kind !== 'typeAlias';
  if (level === 'file' || (level === 'class' && mayBeInClass)) return;
  const places = mayBeInClass ? 'at top level or inside a class' : 'at top level';
  findings.error('not-top-level', node, `A ${labelOf(node)} may only appear ${places}`);
}

function checkName(node: Exclude<Definition, NodeDefinition>, findings: Findings): void {
  const { name, nameAt } = node;
  const isAlias = node.kind === 'typeAlias';
  if (isAlias ? name.startsWith('::') : !DEFINITION_NAME.test(name)) {
    const hint = isAlias
      ? "Remove the leading '::'."
      : "Each part of a name begins with a lower-case letter, and holds only letters, digits and '_'.";
    findings.error(
      'illegal-definition-name',
      nameAt,
      `'${name}' is unacceptable as the name of a ${labelOf(node)}`,
      hint,
    );
  } else if (RESERVED_TYPE_NAMES.has(name)) {
    findings.error('reserved-name', nameAt, `The name '${name}' is reserved for a data type`);
  } else if (name === 'plan') {
    findings.warning('reserved-name', nameAt, "The name 'plan' is reserved for future use");
  }
}

export function checkDefinition(node: Definition, level: Level, findings: Findings): void {
  checkLevel(node, level, findings);
  if (node.kind === 'node') {
    for (const match of node.matches) {
      if (match.kind !== 'string' || !/[^-\w.]/.test(match.value)) continue;
      const hint = "A node's name holds only letters, digits, '_', '-' and '.'.";
      findings.error('illegal-node-name', match, `The hostname '${match.value}' contains illegal characters`, hint);
    }
  } else {
    checkName(node, findings);
    if (node.kind !== 'typeAlias') checkParameters(node.parameters, node.kind, findings);
  }
  if (node.kind !== 'function' && node.kind !== 'typeAlias') checkLastStatement(node.body, findings);
}
