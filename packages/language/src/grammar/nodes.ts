// Turns what the rules have read into nodes, where that takes more than putting fields together.
import type { Attribute, Expression, HashLiteral, Located, TypeName } from '../ast.ts';
import { FatalFinding, type Findings } from '../findings.ts';
import { Tokens, type Token } from '../lexer/tokens.ts';

const MAX_INTEGER = 2n ** 63n - 1n;

/** The functions that take their arguments without parentheses. */
const STATEMENT_FUNCTIONS: ReadonlySet<string> = new Set(
  'break contain debug err fail import include info next notice realize require return tag warning'.split(' '),
);

export type HashEntry = HashLiteral['entries'][number];

/** An expression in a block, and the comma before it if it has one. */
export interface Statement {
  readonly expression: Expression;
  /** Its first token, or the separator before that. */
  readonly first: Token;
  readonly comma: Token | undefined;
}

export const isStatementFunction = (node: Expression | undefined): boolean =>
  node?.kind === 'word' && STATEMENT_FUNCTIONS.has(node.value);

export const typeName = ({ image, offset, length }: Token): TypeName => ({
  kind: 'typeName',
  offset,
  length,
  name: image,
});

const spanning = (first: Located, last: Located): Located => ({
  offset: first.offset,
  length: Math.max(first.length, last.offset + last.length - first.offset),
});

function numberNode(token: Token, findings: Findings): Expression {
  const { image, offset, length } = token;
  if (/^\d+[.eE]/.test(image)) {
    const value = Number(image);
    if (!Number.isFinite(value)) findings.error('numeric-overflow', token, `${image} is outside the range of a Float`);
    return { kind: 'float', offset, length, value };
  }
  const value = BigInt(/^0\d/.test(image) ? `0o${image}` : image);
  if (value > MAX_INTEGER) {
    findings.error('numeric-overflow', token, `${image} is outside the range of a 64-bit Integer`);
  }
  return { kind: 'integer', offset, length, digits: String(value) };
}

/** The node for a token that is a whole expression. */
export function scalarNode(token: Token, findings: Findings): Expression {
  const { image, offset, length } = token;
  switch (token.tokenType) {
    case Tokens.Variable:
      return { kind: 'variable', offset, length, name: image };
    case Tokens.Name:
      return { kind: 'word', offset, length, value: image };
    case Tokens.TypeName:
      return typeName(token);
    case Tokens.Number:
      return numberNode(token, findings);
    case Tokens.Boolean:
      return { kind: 'boolean', offset, length, value: image === 'true' };
    case Tokens.Undef:
      return { kind: 'undef', offset, length };
    case Tokens.Default:
      return { kind: 'default', offset, length };
    case Tokens.Regex:
      return { kind: 'regex', offset, length, pattern: image };
    case Tokens.RenderText:
      return { kind: 'renderText', offset, length, text: image };
    case Tokens.Reserved:
      findings.error('reserved-word', token, `'${image}' is a reserved word`, 'Quote it to use it as a string.');
  }
  return { kind: 'string', offset, length, value: image };
}

/** Neighbouring `key => value` items in a list are one hash. */
export function gatherPairs(items: readonly (Expression | HashEntry)[]): Expression[] {
  const gathered: Expression[] = [];
  let entries: HashEntry[] | undefined;
  for (const item of items) {
    if ('kind' in item) {
      gathered.push(item);
      entries = undefined;
    } else if (entries) {
      entries.push(item);
    } else {
      gathered.push({ kind: 'hash', ...spanning(item.key, item.value), entries: (entries = [item]) });
    }
  }
  return gathered;
}

const statementCall = (callee: Expression, args: readonly Expression[]): Expression => ({
  kind: 'call',
  ...spanning(callee, args.at(-1)!),
  callee,
  args,
  isMethod: false,
});

/** `include a, b` is read as a word and then a list; this joins them into a call. */
export function joinStatementCalls(statements: readonly Statement[], findings: Findings): Expression[] {
  const joined: Expression[] = [];
  for (let index = 0; index < statements.length;) {
    const list = [statements[index++]!.expression];
    const comma = statements[index]?.comma;
    while (statements[index]?.comma) list.push(statements[index++]!.expression);
    const previous = joined.at(-1);
    if (isStatementFunction(previous)) {
      joined.push(statementCall(joined.pop()!, list));
    } else if (comma) {
      const message =
        previous?.kind === 'word'
          ? `The function '${previous.value}' cannot be called without parentheses`
          : "Syntax error at ',': statements are not separated by commas";
      findings.error('syntax-error', comma, message);
      joined.push({ kind: 'invalid', ...spanning(list[0]!, list.at(-1)!) });
    } else {
      joined.push(list[0]!);
    }
  }
  return joined;
}

/** `target { a => 1 }`: defaults for a type, an override of a resource, or a hash for a statement function. */
export function untitledBraces(
  target: Expression,
  attributes: readonly Attribute[],
  braces: Located,
  findings: Findings,
): Expression {
  const at = spanning(target, braces);
  if (target.kind === 'typeName') return { kind: 'defaults', ...at, target, attributes };
  if (target.kind === 'access') return { kind: 'override', ...at, target, attributes };
  if (target.kind !== 'word') {
    const message = 'This expression is not valid as a resource, resource defaults or a resource override';
    throw new FatalFinding({ code: 'syntax-error', message, at: target });
  }
  if (!isStatementFunction(target) || attributes.some(({ name, operator }) => name === '*' || operator === '+>')) {
    const type = target.value.replaceAll(/\b[a-z]/g, (initial) => initial.toUpperCase());
    const hint = `Write ${target.value} { 'title': … } to declare one, or ${type} { … } to set defaults.`;
    findings.error('missing-title', target, `This '${target.value}' resource has no title`, hint);
  }
  const entries = attributes.map(({ name, offset, value }): HashEntry => {
    return { key: { kind: 'string', offset, length: name.length, value: name }, value };
  });
  return statementCall(target, [{ kind: 'hash', ...braces, entries }]);
}

/** `@` or `@@` before a resource. Its bodies are placed where it is, as in Puppet. */
export function withForm(marker: Token, node: Expression, findings: Findings): Expression {
  const form = marker.image === '@' ? 'virtual' : 'exported';
  const at = spanning(marker, node);
  if (node.kind !== 'resource') {
    const message = `Only a resource declaration can be ${form} (${marker.image})`;
    throw new FatalFinding({ code: 'not-virtualizable', message, at });
  }
  if (node.type.kind === 'word' && node.type.value === 'class') {
    findings.error('not-virtualizable', at, `Classes are not virtualizable: a class cannot be ${form}`);
  }
  return { ...node, ...at, form, bodies: node.bodies.map((body) => ({ ...body, ...at })) };
}
