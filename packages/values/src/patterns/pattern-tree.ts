/** What a pattern's tree tells about where JavaScript's engine would answer differently from Ruby's. */
import { parse, type Node, type OnigurumaAst } from 'oniguruma-parser/parser';
import { inOnigurumaDialect, ASCII_SHORTHANDS } from './full-pattern.ts';

export const parsePattern = (source: string): OnigurumaAst =>
  parse(inOnigurumaDialect(source, false), { flags: ASCII_SHORTHANDS, skipLookbehindValidation: true });

function childrenOf(node: Node): Node[] {
  return node.type === 'CharacterClass' || !('body' in node) ? [] : [node.body ?? []].flat();
}

export const nodesOf = (node: Node): Node[] => [node, ...childrenOf(node).flatMap(nodesOf)];

function mayBeEmpty(node: Node): boolean {
  switch (node.type) {
    case 'Character':
    case 'CharacterClass':
    case 'CharacterSet':
      return false;
    case 'Alternative':
      return node.body.every(mayBeEmpty);
    case 'Group':
    case 'CapturingGroup':
      return node.body.some(mayBeEmpty);
    case 'Quantifier':
      return node.min === 0 || mayBeEmpty(node.body);
    default:
      return true;
  }
}

const captures = (node: Node): boolean => nodesOf(node).some(({ type }) => type === 'CapturingGroup');

/** Whether a match of `node` can leave one of its groups out. */
function maySkipGroup(node: Node): boolean {
  const children = childrenOf(node);
  const isChoice = node.type === 'Quantifier' ? node.min === 0 : node.type !== 'Alternative' && children.length > 1;
  return children.some(isChoice ? captures : maySkipGroup);
}

/** JavaScript forgets the groups of a repetition at each round, and takes no round that matches nothing. */
export const repeatsDifferently = (tree: OnigurumaAst): boolean =>
  nodesOf(tree).some(
    (node) => node.type === 'Quantifier' && (mayBeEmpty(node.body) || (node.max > 1 && maySkipGroup(node.body))),
  );
