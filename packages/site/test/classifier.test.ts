import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Float, Hash, Sensitive, summarizeDiagnostic, type LogEntry } from '@bunraku/values';
import { scratch, type Files } from '../../../test/support/scratch.ts';
import {
  canonicalClassification,
  createClassifier,
  parseClassification,
  toEncYaml,
  type ClassifierOptions,
} from '../src/classifier/index.ts';

const YAML =
  'environment: test\nclasses:\n  zulu:\n  mike: { port: 80, ratio: 2.0 }\n  alpha: {}\nparameters:\n  site: Tromsø\n';
const JSON_FORM =
  '{"environment":"test","classes":{"zulu":{},"mike":{"port":80,"ratio":2.0},"alpha":{}},"parameters":{"site":"Tromsø"}}';

const inFile = (name: string, content: Files[string]) => path.join(scratch({ [name]: content }), name);
const script = (body: string) => inFile('my enc', `#!/bin/sh\n${body}\n`);

function classify(source: ClassifierOptions['source'], { node = 'web1', facts = Hash.EMPTY, ...options } = {}) {
  return createClassifier({ source, timeoutSeconds: 60, ...options }).classify(node, () => facts);
}

const failure = (...args: Parameters<typeof classify>) =>
  classify(...args).then(
    (document) => expect.unreachable(`classified as ${document}`),
    (error) => summarizeDiagnostic(error.diagnostic),
  );

async function serve(listener: http.RequestListener) {
  const server = http.createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

describe('class order and values survive', () => {
  test.each([
    ['nodes.yaml', YAML],
    ['nodes.json', JSON_FORM],
    ['saved on windows.yaml', `\ufeff${YAML.replaceAll('\n', '\r\n')}`],
    ['marked.json', `\ufeff${JSON_FORM}\r\n`],
  ])('the file %s', async (name, content) => {
    const file = inFile(name, content);
    fs.chmodSync(file, 0o755);
    expect(await classify(file)).toBe(JSON_FORM);
  });

  test('a program, which gets the name as its last argument', async () => {
    expect(await classify(script(`echo noise >&2; printf '\\357\\273\\277'; cat <<END\n${YAML}END`))).toBe(JSON_FORM);
    const echo = script('echo "parameters: { given: \\"$*\\" }"');
    expect(await classify([echo, '-v'], { node: 'a;$(b)' })).toContain('"given":"-v a;$(b)"');
  });

  test.each([
    ['', '/enc/v1/nodes/web%2F1'],
    ['/nodes/', '/nodes/web%2F1'],
    ['/find?host={name}&all', '/find?host=web%2F1&all'],
  ])("the URL that ends in '%s'", async (suffix, asked) => {
    const base = await serve((request, response) => response.end(request.url === asked ? YAML : request.url));
    expect(await classify(base + suffix, { node: 'web/1' })).toBe(JSON_FORM);
  });

  test('the way to ENC YAML and back', () => {
    expect(canonicalClassification(toEncYaml(JSON_FORM))).toBe(JSON_FORM);
    expect(parseClassification(JSON_FORM).classes).toEqual([
      { name: 'zulu', parameters: undefined },
      { name: 'mike', parameters: Hash.of({ port: 80, ratio: new Float(2) }) },
      { name: 'alpha', parameters: undefined },
    ]);
  });

  test('a Sensitive value, which ENC YAML refuses to carry', () => {
    const stored = canonicalClassification('parameters: { key: { __ptype: Sensitive, __pvalue: hunter2 } }');
    expect(parseClassification(stored).parameters.get('key')).toEqual(new Sensitive('hunter2'));
    expect(() => toEncYaml(stored)).toThrow('no form for the Sensitive value');
  });

  test('keys that JSON cannot hold', () => {
    const stored = canonicalClassification('parameters: { ports: { 80: http } }');
    expect(parseClassification(stored).parameters.get('ports')).toEqual(new Hash([[80, 'http']]));
    expect(toEncYaml(stored)).toMatch(/^ +80: http$/m);
  });
});

describe('groups', () => {
  const GROUPS = `
    classes: [base]
    groups:
      - match: { name: [web*, '/^www\\d+$/'] }
        classes: { web: { port: 80, tls: false }, logs: }
        parameters: { tier: front }
      - match: { name: web*, facts: { os.family: debian, roles: edge } }
        environment: edge
        classes: { cache: , web: { port: 8080 } }
  `;
  const facts = Hash.of({ os: Hash.of({ family: 'Debian' }), roles: ['other', 'edge'] });

  test('merge in order: a class keeps its first place, and later values win', async () => {
    expect(await classify(inFile('nodes.yaml', GROUPS), { facts })).toBe(
      '{"environment":"edge","classes":{"base":{},"web":{"port":8080,"tls":false},"logs":{},"cache":{}},"parameters":{"tier":"front"}}',
    );
  });

  test.each([
    ['web1', ['base', 'web', 'logs']],
    ['www12', ['base', 'web', 'logs']],
    ['myweb1', ['base']],
  ])('give %s its own classes', async (node, classes) => {
    expect(Object.keys(JSON.parse((await classify(inFile('nodes.yaml', GROUPS), { node }))!).classes)).toEqual(classes);
  });

  test('ask for facts only when they need them, and follow a change of the file', async () => {
    const source = inFile('nodes.yaml', GROUPS);
    const classifier = createClassifier({ source, timeoutSeconds: 0 });
    const noFacts = () => expect.unreachable('asked for facts');
    expect(await classifier.classify('db1', noFacts)).toContain('"base"');
    fs.writeFileSync(source, 'classes: [other]');
    expect(await classifier.classify('db1', noFacts)).toContain('"other"');
  });
});

test('a stored entry wins, and with no source at all the manifests decide', async () => {
  const store = { classifications: { get: async (node: string) => (node === 'web1' ? JSON_FORM : undefined) } };
  expect(await classify(script('exit 1'), { store })).toBe(JSON_FORM);
  expect(await classify(undefined, { store, node: 'db1' })).toBeUndefined();
});

test("a program's extra key gets a warning, but is refused in an entry to store", async () => {
  const logged: LogEntry[] = [];
  await classify(script('echo "{ classes: [a], hostname: web1 }"'), { log: (entry: LogEntry) => logged.push(entry) });
  expect(logged).toMatchObject([{ level: 'warning', message: expect.stringContaining("'hostname'") }]);
  expect(() => canonicalClassification('{ classes: [a], hostname: web1 }')).toThrow("unknown key 'hostname'");
});

describe('a broken classifier is named, and never gives an empty node', () => {
  test.each([
    ['', 'gave an empty answer'],
    ['---\n', 'gave an empty answer'],
    ['classes: [a', 'neither YAML nor JSON'],
    ['<html>Sign in</html>', 'the document must be a hash'],
    ['error: no database', "the key 'error' is unknown"],
    ['{ clases: [a], parameters: {} }', "Did you mean 'classes'?"],
    ['classes: 5', 'classes must be a list of class names'],
    ['classes: [[a]]', 'classes/0 must be a class name'],
    ['classes: { "a b": {} }', "'a b' in classes is not a class name"],
    ['classes: { web: [80] }', 'classes/web must be a hash of parameters'],
    ['environment: ../up', "'../up' in environment is not"],
    ['groups: [{ mach: { name: a } }]', "Did you mean 'match'?"],
    ['groups: [{ match: { name: "/(/" } }]', 'invalid pattern /(/'],
    ['groups: [{ match: { name: db* }, classes: [db] }]', 'has no group for web1'],
  ])('a file that holds %j', async (content, words) => {
    const message = await failure(inFile('nodes.yaml', content));
    expect(message).toContain(words);
    expect(message).toMatch(/The classifier .*nodes\.yaml/);
  });

  test('a file that is missing, or a script that cannot be run', async () => {
    expect(await failure(path.join(scratch(), 'gone.yaml'))).toContain('cannot be read');
    expect(await failure([path.join(scratch(), 'gone')])).toContain('could not be run');
    const file = script('true');
    fs.chmodSync(file, 0o644);
    expect(await failure(file)).toContain('is not executable');
  });

  test.each([
    ['true', 'gave an empty answer'],
    ['echo "classes: [a]"; echo no database >&2; exit 3', 'failed with exit status 3: no database'],
    ['kill -9 $$', 'was ended by SIGKILL'],
    ["printf 'parameters: { a: \\351 }'", 'not UTF-8'],
    ['head -c 20000000 /dev/zero', 'more than 16 MiB'],
  ])('a program that does %s', async (body, words) => {
    expect(await failure(script(body))).toContain(words);
  });

  test('a program that hangs is ended with what it started', async () => {
    const pidFile = path.join(scratch(), 'pid');
    const hanging = script(`sleep 100 & echo $! > '${pidFile}'; wait`);
    // On a loaded machine the time may be up before the script has started.
    do expect(await failure(hanging, { timeoutSeconds: 2 })).toContain('timed out after 2 s');
    while (!fs.statSync(pidFile, { throwIfNoEntry: false })?.size);
    const stat = `/proc/${fs.readFileSync(pidFile, 'utf8').trim()}/stat`;
    await vi.waitFor(
      () => expect(fs.existsSync(stat) ? fs.readFileSync(stat, 'utf8') : ') Z').toContain(') Z'),
      30_000,
    );
  });

  test.each<[string, http.RequestListener, number]>([
    ['answered 404', (_, response) => response.writeHead(404).end(YAML), 60],
    ['gave an empty answer', (_, response) => response.end(), 60],
    ['failed: socket hang up', (request) => request.socket.destroy(), 60],
    [
      'failed: aborted',
      (_, reply) => reply.writeHead(200, { 'content-length': 999 }).write(YAML, () => reply.destroy()),
      60,
    ],
    ['timed out', (_, response) => response.write('classes: [a]\n'), 0.5],
  ])('a URL that %s', async (words, listener, timeoutSeconds) => {
    const url = (await serve(listener)).replace('//', '//user:hunter2@');
    const message = await failure(url, { timeoutSeconds });
    expect(message).toContain(words);
    expect(message).not.toContain('hunter2');
  });
});
