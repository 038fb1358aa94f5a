import { Float, Source } from '@bunraku/values';
import { expect, test } from 'vitest';
import { catalogFromJson } from '../src/read-json.ts';

const read = (document: unknown) => catalogFromJson(new Source(undefined, JSON.stringify(document)));
const withResource = (fields: object) => ({ name: 'a', resources: [{ type: 'File', title: '/a', ...fields }] });

test('what a catalog leaves out has a default, and a parameter keeps its kind of number', () => {
  const text = '{"name":"a","version":1.5,"resources":[{"type":"A::B","title":"","line":null,"parameters":{"x":1.0}}]}';
  expect(catalogFromJson(new Source(undefined, text))).toMatchObject({
    environment: 'production',
    version: 1.5,
    uuid: null,
    edges: [],
    resources: [{ title: '', line: undefined, kind: 'unknown', tags: [], parameters: new Map([['x', new Float(1)]]) }],
  });
});

test.each([
  [[], 'the document must be an object'],
  [{ resources: [] }, "the document must have 'name'"],
  [{ name: 'a' }, "the document must have 'resources'"],
  [{ name: null, resources: [] }, '/name must be a string'],
  [{ name: 'a', resources: {} }, '/resources must be an array'],
  [{ name: 'a', resources: [null] }, '/resources/0 must be an object'],
  [{ name: 'a', resources: [], catalog_format: 0 }, '/catalog_format must be 1 or 2'],
  [{ name: 'a', resources: [], version: true }, '/version must be a string, a number or null'],
  [{ name: 'a', resources: [], edges: [{ source: 'A[a]' }] }, "/edges/0 must have 'target'"],
  [withResource({ type: '../a' }), "/resources/0/type must be a type's name"],
  [withResource({ tags: ['a', 1] }), '/resources/0/tags must be an array of strings'],
  [withResource({ line: 1.5 }), '/resources/0/line must be an integer or null'],
  [withResource({ exported: 'false' }), '/resources/0/exported must be a boolean'],
  [withResource({ kind: 'other' }), '/resources/0/kind must be one of'],
  [withResource({ parameters: [] }), '/resources/0/parameters must be an object'],
  [withResource({ sensitive_parameters: 'a' }), '/resources/0/sensitive_parameters must be an array of strings'],
])('%j is refused', (document, reason) => {
  expect(() => read(document)).toThrow(`Not a valid catalog: ${reason}`);
});
