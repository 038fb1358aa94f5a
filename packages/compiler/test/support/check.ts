import path from 'node:path';
import { diskHost } from '@bunraku/host/disk';
import { DiagnosticError, parseJson, Source, toJson, toRichData } from '@bunraku/values';
import { onTestFinished } from 'vitest';
import { scratch, writeFiles } from '../../../../test/support/scratch.ts';
import { Compiler } from '../../src/compiler.ts';
import { DEFAULT_COMPILER_SETTINGS } from '../../src/settings.ts';

const FACTS = { kernel: 'Linux', os: { family: 'Debian' }, networking: { fqdn: 'node.example.com' } };

export const valueOf = (data) => parseJson(new Source(undefined, JSON.stringify(data)));
const plain = (value) => JSON.parse(toJson(toRichData(value)));

/** A long-lived compiler over an environment `production` that holds `files`. */
export function site(files = {}, settings = {}) {
  const root = path.join(scratch(), 'production');
  const compiler = new Compiler(
    { ...DEFAULT_COMPILER_SETTINGS, environmentpath: [path.dirname(root)], ...settings },
    diskHost,
  );
  onTestFinished(() => compiler.close());
  writeFiles(root, { 'manifests/site.pp': '', ...files });
  return {
    root,
    write: (more) => writeFiles(root, more),
    compile({ facts = FACTS, ...request } = {}) {
      const logs = [];
      const result = compiler.compile({
        node: 'node.example.com',
        environment: 'production',
        facts: valueOf(facts),
        log: (entry) => logs.push(entry),
        ...request,
      });
      const { resources, edges } = result.catalog;
      const references = resources.map(({ type, title }) => `${type}[${title}]`);
      const resource = (reference) => resources[references.indexOf(reference)];
      return {
        ...result,
        logs,
        edges,
        resource,
        /** Without the three that every catalog starts with. */
        references: references.slice(3),
        /** As plain JavaScript data. */
        parameters: (reference) =>
          Object.fromEntries([...resource(reference).parameters].map(([name, value]) => [name, plain(value)])),
      };
    },
  };
}

/** Compiles `code` as the site manifest. The other options are the request's. */
export const compile = (code, { files = {}, settings = {}, ...request } = {}) =>
  site({ ...files, 'manifests/site.pp': code }, settings).compile(request);

/** The value of `expression`, as plain JavaScript data, after the statements `before`. */
export const evaluate = (expression, { before = '', ...options } = {}) =>
  compile(`${before}\nnotify { 'result': message => { 'is' => ${expression} } }`, options).parameters('Notify[result]')
    .message.is;

/** The diagnostic with which the compile fails. */
export function failure(code, options = {}) {
  try {
    compile(code, options);
  } catch (error) {
    if (error instanceof DiagnosticError) return error.diagnostic;
    throw error;
  }
  throw new Error('The compile succeeded');
}
