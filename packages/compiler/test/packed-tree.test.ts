import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packTree, unpackTree } from '../src/loader/packed-tree.ts';

const scalar = fc.oneof(
  fc.constantFrom(null, true, false, undefined, 0, -1, 2 ** 31, -(2 ** 31), 0.5, 1e300, '', '1', '\n', '\udc80'),
  fc.integer(),
  fc.string({ unit: 'binary' }),
);
const { node } = fc.letrec((tie) => ({
  field: fc.oneof({ maxDepth: 4 }, scalar, tie('node'), fc.array(tie('item'), { maxLength: 4 })),
  item: fc.oneof({ maxDepth: 4 }, fc.string(), fc.integer(), tie('node')),
  node: fc.record(
    { kind: fc.constantFrom('word', 'a"}\\', '', 1), offset: tie('field'), value: tie('field'), 'a b': tie('field') },
    { requiredKeys: [] },
  ),
}));

test('a tree comes back as it would from JSON', () => {
  const check = (tree) => {
    expect(unpackTree(packTree(tree))).toStrictEqual(JSON.parse(JSON.stringify(tree)));
  };
  fc.assert(fc.property(node, check), { seed: 1, numRuns: 500 });
});
