import { expect, test } from 'vitest';
import { catalogFromJson } from '../../packages/catalog/src/read-json.ts';
import { diffCatalogs } from '../../packages/preview/src/compare/index.ts';
import { restoredFromPuppetDb } from '../../packages/preview/src/compare/puppetdb.ts';
import { Source } from '../../packages/values/src/index.ts';

const catalogOf = (resource: object) =>
  catalogFromJson(
    new Source(undefined, JSON.stringify({ name: 'web', resources: [{ type: 'File', title: 'a', ...resource }] })),
  );

function differing(stored: object, parameters: object, sensitive: string[] = []) {
  const catalog = catalogOf({ parameters, sensitive_parameters: sensitive });
  const restored = restoredFromPuppetDb(catalogOf({ parameters: stored }), catalog, []);
  return diffCatalogs({ catalog: restored }, { catalog }).flatMap((change: any) =>
    change.values.map(({ name }: any) => name),
  );
}

const binary = (base64: string) => ({ __ptype: 'Binary', __pvalue: base64 });

test('what PuppetDB does to a resource is no difference', () => {
  const stored = { path: '/a', alias: ['/a'], tag: ['a', 'z'], content: '/w==', owner: "Deferred({'name' => 'f'})" };
  const compiled = {
    path: '/a',
    tag: ['z', 'a'],
    content: binary('/w=='),
    owner: { __ptype: 'Deferred', name: 'f' },
    mode: '0600',
  };
  expect(differing(stored, compiled, ['mode'])).toEqual([]);
});

test('what the code does to it is', () => {
  const stored = { path: '/a', alias: ['/a', 'b'], tag: ['a', 'z'], content: '/w==' };
  const compiled = { path: '/a', tag: ['a'], content: binary('/g=='), mode: '0600' };
  expect(new Set(differing(stored, compiled))).toEqual(new Set(['alias', 'content', 'mode', 'tag']));
});
