import { didYouMean } from '@bunraku/values';
import type { Block, Expression } from '../ast.ts';
import type { Findings } from '../findings.ts';
import { KEYWORDS } from '../lexer/tokens.ts';
import { labelOf } from './labels.ts';

/** Puppet's judgement, which looks at the outermost operation alone: `[notice(1)]` has no effect. */
function hasEffect(node: Expression): boolean {
  switch (node.kind) {
    case 'binary':
      // A match sets $0, $1 and so on.
      return node.operator === '=~' || node.operator === '!~';
    case 'parenthesized':
      return hasEffect(node.operand);
    case 'block':
      return node.statements.some(hasEffect);
    case 'if':
    case 'unless':
      return (
        hasEffect(node.test) || hasEffect(node.body) || (node.otherwise !== undefined && hasEffect(node.otherwise))
      );
    case 'case':
      return hasEffect(node.test) || node.options.some(({ values, body }) => values.some(hasEffect) || hasEffect(body));
    case 'assignment':
    case 'relationship':
    case 'call':
    case 'resource':
    case 'defaults':
    case 'override':
    case 'collector':
    case 'renderText':
    case 'renderExpression':
    case 'class':
    case 'define':
    case 'node':
    case 'function':
    case 'typeAlias':
    case 'invalid':
      return true;
    default:
      return false;
  }
}

function hintFor(node: Expression): string | undefined {
  if (node.kind === 'regex') return node.length === '//'.length ? "A comment begins with '#'." : undefined;
  if (node.kind !== 'word') return undefined;
  const statements = [...KEYWORDS.keys(), 'include', 'contain', 'require', 'notice', 'realize'];
  return didYouMean(node.value, statements) ?? `To call a function, write ${node.value}(…).`;
}

function report(node: Expression, findings: Findings): void {
  const message = `This ${labelOf(node)} has no effect: its value is made and then forgotten`;
  findings.error('no-effect', node, message, hintFor(node));
}

/** Beside a syntax error, a value that stands alone may be a piece of the broken statement. */
export const isDamaged = (statements: readonly Expression[]): boolean =>
  statements.some(({ kind }) => kind === 'invalid');

/** Only a block's last statement may be there for its value. */
export function checkUnusedValues({ statements }: Block, findings: Findings): void {
  const unused = statements.map((statement, index) => index < statements.length - 1 && !hasEffect(statement));
  if (!unused.includes(true) || isDamaged(statements)) return;
  // Several in a row are one slip, such as a call without its parentheses.
  statements.forEach((statement, index) => unused[index] && !unused[index - 1] && report(statement, findings));
}

/** Classes, defined types and nodes have no value, so not even their last statement may be there for one. */
export function checkLastStatement({ statements }: Block, findings: Findings): void {
  const last = statements.at(-1);
  const before = statements.at(-2);
  if (last && !hasEffect(last) && (!before || hasEffect(before)) && !isDamaged(statements)) report(last, findings);
}
