import { Hash, isArray, ObjectValue, problem, Sequence, T, type DataType, type Value } from '@bunraku/values';
import { block, defineFunction, optional, signature } from '../runtime/define.ts';
import { untilBreak } from './iteration.ts';

type Visit = readonly [path: readonly Value[], value: Value];

function childrenOf([path, value]: Visit): Visit[] {
  if (isArray(value)) return value.map((item, index) => [[...path, index], item]);
  if (value instanceof Hash) return Array.from(value, ([key, item]) => [[...path, key], item]);
  if (!(value instanceof ObjectValue)) return [];
  return value.type.definition.attributes.map(({ name }) => [[...path, name], value.attribute(name) ?? null]);
}

const isTree = (value: Value): boolean => isArray(value) || value instanceof Hash || value instanceof ObjectValue;

function visits(tree: Value, options = Hash.EMPTY): Visit[] {
  const containerType = (options.get('container_type') ?? undefined) as DataType | undefined;
  if (containerType && !T.variant(T.array(), T.hash(), T.object).isAssignableFrom(containerType)) {
    throw problem('argument-mismatch', "'tree_each' takes only Array, Hash and Object types as container_type");
  }
  const includes = (what: string): boolean => options.get(`include_${what}`) !== false;
  if (!includes('containers') && !includes('values')) {
    throw problem('argument-mismatch', "'tree_each' needs one of include_containers and include_values to be true");
  }
  const isContainer = (value: Value): boolean => containerType?.isInstance(value) ?? isTree(value);
  const root: Visit = [[], tree instanceof Sequence ? [...tree] : tree];
  const isBreadthFirst = options.get('order') === 'breadth_first';
  const inside = (visit: Visit): Visit[] => (isContainer(visit[1]) ? childrenOf(visit) : []);
  const descend = (visit: Visit): Visit[] => inside(visit).flatMap((child) => [child, ...descend(child)]);
  const found = isBreadthFirst ? inside(root) : descend(root);
  // The loop goes on into what it appends.
  if (isBreadthFirst) for (const visit of found) for (const child of inside(visit)) found.push(child);
  // Breadth first, Puppet gives the values even when asked not to.
  const wanted = found.filter(([, value]) =>
    isContainer(value) ? includes('containers') : includes('values') || isBreadthFirst,
  );
  return includes('root') && includes('containers') ? [root, ...wanted] : wanted;
}

const TREE = T.variant(T.iterator, T.array(), T.hash(), T.object);
const FLAG = T.optional(T.boolean);
const OPTIONS = T.struct({
  container_type: T.optional(T.type),
  include_root: FLAG,
  include_containers: FLAG,
  include_values: FLAG,
  include_refs: FLAG,
  order: T.optional(T.enum('depth_first', 'breadth_first')),
});

export const treeEach = defineFunction('tree_each', {
  doc: 'Goes through nested arrays, hashes and objects. The block gets each value, or its path and the value; without one the result is an Iterator of `[path, value]`.',
  signatures: [
    ...[2, 1].map((arity) =>
      signature([TREE, optional(OPTIONS), block(arity)], T.any, (_call, tree, options, lambda) => {
        untilBreak(() => visits(tree, options).forEach((visit) => lambda.invoke(visit.slice(-arity))));
        return tree;
      }),
    ),
    signature([TREE, optional(OPTIONS)], T.iterator, (_call, tree, options) => {
      const found = visits(tree, options);
      return new Sequence(T.any, () => found);
    }),
  ],
});
