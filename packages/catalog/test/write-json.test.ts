import fc from 'fast-check';
import { expect, test } from 'vitest';
import { catalogToBytes, resourceToJson } from '../src/write-json.ts';

// Few choices, so that neighbours often share tags, places and sources, whose bytes are then copied.
const text = fc.constantFrom('a', 'b', 'app::site', '', 'é', 'say "no"', 'line\n', '😀', 'x'.repeat(200));
const resource = fc.record({
  type: fc.constantFrom('File', 'Notify'),
  title: text,
  tags: fc.array(fc.oneof({ arbitrary: fc.constantFrom('a', 'bc', 'def'), weight: 9 }, text), { maxLength: 5 }),
  file: fc.constantFrom(undefined, '/a.pp', '/é.pp'),
  line: fc.constantFrom(undefined, 1, 20),
  exported: fc.boolean(),
  kind: fc.constantFrom('compilable_type', 'unknown'),
  parameters: fc.dictionary(text, fc.oneof(text, fc.integer(), fc.array(text)), { maxKeys: 2 }),
});
const edge = fc.record({ source: text, target: text });

test('a catalog reads back as it was, and each resource has the bytes that it has alone', () => {
  fc.assert(
    fc.property(fc.array(resource, { size: 'medium' }), fc.array(edge), (given, edges) => {
      const resources = given.map((each) => ({
        ...each,
        parameters: new Map(Object.entries(each.parameters)),
        sensitiveParameters: [],
      }));
      const head = { name: 'n', environment: 'e', version: 1, codeId: null, uuid: null, tags: [], classes: [] };
      const bounds = [];
      const bytes = catalogToBytes({ ...head, resources, edges }, bounds);
      const read = JSON.parse(bytes.toString());
      expect(read.resources.map((each) => ({ parameters: {}, ...each }))).toEqual(given);
      expect(read.edges).toEqual(edges);
      const written = resources.map((_, index) => bytes.toString('utf8', bounds[2 * index], bounds[2 * index + 1]));
      expect(written).toEqual(resources.map(resourceToJson));
    }),
    { seed: 1, numRuns: 150 },
  );
});
