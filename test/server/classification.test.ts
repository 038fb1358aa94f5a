import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/scratch.ts';
import { machine, site, startServer, titles } from '../support/server.ts';

const THREE_CLASSES = {
  'modules/zebra/manifests/init.pp': "class zebra { $sound = 'bray' }",
  'modules/mole/manifests/init.pp': 'class mole (Integer $depth) { notify { "${zebra::sound} ${depth}": } }',
  'modules/ant/manifests/init.pp': 'class ant { notify { "after ${mole::depth}": } }',
};

test('three classes, the middle one with parameters, keep their order in the catalog and on the ENC route', async () => {
  const root = site(THREE_CLASSES);
  writeFiles(root, { 'enc.yaml': 'classes:\n  zebra:\n  mole: { depth: 2 }\n  ant: {}\n' });
  const server = await startServer(root, ['--enc', `${root}/enc.yaml`, '--autosign', 'true']);
  const node = machine('web', server);
  const enc = (method: string, more = {}) =>
    server.call(method, '/enc/v1/nodes/web', { as: server.administrator, ...more });
  const expectOrder = async (depth: number) => {
    expect((await node.test()).status).toBe(2);
    const catalog = JSON.parse(fs.readFileSync(node.cacheFile, 'utf8'));
    expect(titles(catalog, 'Class').slice(-3)).toEqual(['Zebra', 'Mole', 'Ant']);
    expect(titles(catalog, 'Notify')).toEqual([`bray ${depth}`, `after ${depth}`]);
    expect(Object.keys((await enc('GET')).json.classes)).toEqual(['zebra', 'mole', 'ant']);
    expect((await enc('GET', { headers: { Accept: 'application/yaml' } })).text).toMatch(
      /^ +zebra:.*^ +mole:.*^ +ant:/ms,
    );
  };
  await expectOrder(2);

  expect((await enc('PUT', { body: '{"classes":{"zebra":{},"mole":{"depth":3},"ant":{}}}' })).status).toBe(200);
  expect((await enc('PUT', { body: '{"classes":5}' })).status).toBe(400);
  await expectOrder(3);
  await enc('DELETE');
  expect((await enc('GET')).json.classes.mole).toEqual({ depth: 2 });
});

test("the classifier's environment wins, and one that does not exist is an error that names it", async () => {
  const server = await startServer(site({ '../staging/manifests/site.pp': 'notify { $environment: }' }));
  const as = server.administrator;
  const assign = (environment: string) =>
    server.call('PUT', '/enc/v1/nodes/localhost', { as, body: JSON.stringify({ environment }) });
  expect((await server.catalog('localhost', { as, form: { environment: 'deleted' } })).json.environment).toBe(
    'production',
  );

  await assign('staging');
  expect((await server.call('GET', '/puppet/v3/node/localhost?environment=production', { as })).json.environment).toBe(
    'staging',
  );
  const checked = await server.catalog('localhost', { as, form: { check_environment: 'true' } });
  expect(checked.json).toMatchObject({ environment: 'staging', resources: [], version: null });
  expect(titles((await server.catalog('localhost', { as })).json, 'Notify')).toEqual(['staging']);

  await assign('stagin');
  expect(await server.catalog('localhost', { as })).toMatchObject({
    status: 500,
    text: expect.stringContaining("'stagin'"),
  });
  expect((await server.catalog('localhost', { as, form: { environment: '../x' } })).status).toBe(400);
});

test('a classifier that is silent, fails or times out fails the compile, saying which', async () => {
  const root = site();
  for (const [script, timeout, reason] of [
    ['true', '0', /empty/],
    ['exit 3', '0', /\b3\b/],
    ['exec sleep 600', '1', /timed out after 1 s/],
  ] as const) {
    const server = await startServer(root, ['--enc', path.join(root, 'enc'), '--enc_timeout', timeout]);
    writeFiles(root, { enc: `#!/bin/sh\n${script}\n` });
    const response = await server.catalog('localhost', { as: server.administrator });
    expect(response.status).toBe(500);
    expect(response.json.message.replace(root, '')).toMatch(reason);
    await server.stop();
  }
});

test('the facts of a node that could not be classified are kept, for mending the classifier', async () => {
  const root = site();
  const group = (rack: string) => ({
    'enc.yaml': `groups: [{ match: { facts: { rack: ${rack} } }, environment: production }]`,
  });
  writeFiles(root, group('r1'));
  const server = await startServer(root, ['--enc', `${root}/enc.yaml`]);
  const as = server.administrator;
  expect((await server.catalog('localhost', { as, facts: { rack: 'r22' } })).text).toContain('has no group');
  expect((await server.catalog('localhost', { as, form: { facts: '{' } })).text).toContain('not JSON');
  writeFiles(root, group('r22'));
  expect((await server.call('GET', '/enc/v1/nodes/localhost', { as })).json.environment).toBe('production');
});

test('facts arrive as they were sent, and the reply is compressed only on request', async () => {
  const server = await startServer(site({ 'manifests/site.pp': 'notify { $facts[text]: }' }));
  const options = { as: server.administrator, facts: { text: 'a b+é%20&=' } };
  const [plain, gzipped] = await Promise.all(
    [{}, { 'Accept-Encoding': 'gzip;q=1.0,identity;q=0.3' }].map((headers) =>
      server.catalog('localhost', { ...options, headers }),
    ),
  );
  expect([plain.headers['content-encoding'], gzipped.headers['content-encoding']]).toEqual([undefined, 'gzip']);
  for (const { json } of [plain, gzipped]) expect(titles(json, 'Notify')).toEqual(['a b+é%20&=']);
  expect((await server.catalog('localhost', { ...options, form: { facts: '{' } })).json.message).toContain('not JSON');
});
