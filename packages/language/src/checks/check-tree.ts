import type { Expression, Heredoc, Template } from '../ast.ts';
import { forEachChild, visitParameters } from '../children.ts';
import { nestedTooDeeply, type Findings } from '../findings.ts';
import type { Language } from '../lexer/tokenize.ts';
import { checkDefinition, checkParameters, type Level } from './definitions.ts';
import { checkExpression } from './expressions.ts';
import { isDefinition } from './labels.ts';

/** Long chains of operators or of `elsif` deepen the tree without nesting the text. */
const MAX_TREE_DEPTH = 1000;

/** Every node, parents first. The depth is known to be safe before any check recurses. */
function allNodes({ parameters = [], body }: Template): Expression[] {
  const nodes: Expression[] = [];
  let depth = 0;
  const visit = (node: Expression): void => {
    if (++depth > MAX_TREE_DEPTH) throw nestedTooDeeply(node, MAX_TREE_DEPTH);
    nodes.push(node);
    forEachChild(node, visit);
    depth--;
  };
  visitParameters(parameters, visit);
  visit(body);
  return nodes;
}

/** What Puppet checks before it evaluates anything. */
export function checkTree(
  tree: Template,
  language: Language,
  findings: Findings,
  checkHeredoc: (node: Heredoc) => void,
): void {
  const nodes = allNodes(tree);
  const levels = new Map<Expression, Level>();
  const place = (statements: readonly Expression[], level: Level): void => {
    for (const statement of statements) if (isDefinition(statement)) levels.set(statement, level);
  };
  if (language === 'manifest') place(tree.body.statements, 'file');
  checkParameters(tree.parameters ?? [], 'template', findings);
  for (const node of nodes) {
    if (node.kind === 'class') place(node.body.statements, 'class');
    if (isDefinition(node)) checkDefinition(node, levels.get(node) ?? 'inner', findings);
    else if (node.kind === 'heredoc') checkHeredoc(node);
    else checkExpression(node, findings);
  }
}
