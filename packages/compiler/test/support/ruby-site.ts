import path from 'node:path';
import { diskHost } from '@bunraku/host/disk';
import { DiagnosticError, Hash, parseJson, Source, toJson, type LogEntry, type Value } from '@bunraku/values';
import { onTestFinished } from 'vitest';
import { scratch, writeFiles, type Files } from '../../../../test/support/scratch.ts';
import { Compiler } from '../../src/compiler.ts';
import { DEFAULT_COMPILER_SETTINGS, type CompilerSettings } from '../../src/settings.ts';

const FACTS = '{"kernel": "Linux", "os": {"family": "Debian"}, "mtu_eth0.100": 1400}';

export const modern = (name: string, body: string, base = '') => ({
  [`modules/kit/lib/puppet/functions/${name.replaceAll('::', '/')}.rb`]: `Puppet::Functions.create_function(:'${name}'${base && `, Puppet::Functions::${base}`}) do\n${body}\nend\n`,
});

export const legacy = (name: string, body: string, options = 'type: :rvalue') => ({
  [`modules/kit/lib/puppet/parser/functions/${name}.rb`]: `Puppet::Parser::Functions.newfunction(:${name}, ${options}) do |args|\n${body}\nend\n`,
});

/** One long-lived compiler, as a server has, over an environment `production` that holds `files`. */
export function rubySite(files: Files = {}, overrides: Partial<CompilerSettings> = {}) {
  const root = scratch();
  const logs: LogEntry[] = [];
  const settings = { ...DEFAULT_COMPILER_SETTINGS, environmentpath: [root], ...overrides };
  let compiler = new Compiler(settings, diskHost);
  onTestFinished(() => compiler.close());
  const write = (more: Files, environment = 'production') => writeFiles(path.join(root, environment), more);
  write({ 'modules/kit/README': '', ...files });

  const compile = (code: string, environment = 'production') =>
    compiler.compile({
      node: 'node.example.com',
      environment,
      facts: parseJson(new Source(undefined, FACTS)) as Hash,
      manifest: { code },
      log: (entry) => logs.push(entry),
    }).catalog;

  /** A parameter of a resource, as plain JavaScript data. */
  const parameter = (code: string, title: string, name: string, environment?: string) => {
    const resource = compile(code, environment).resources.find((candidate) => candidate.title === title)!;
    return JSON.parse(toJson(resource.parameters.get(name)!));
  };

  return {
    root,
    logs,
    write,
    compile,
    parameter,
    resolve: (value: Value) =>
      compiler.resolveDeferred(value, {
        node: 'node.example.com',
        environment: 'production',
        facts: parseJson(new Source(undefined, FACTS)) as Hash,
        log: () => {},
      }),
    value: (expression: string, before = '', environment?: string) =>
      parameter(
        `${before}\nnotify { 'result': message => { 'is' => ${expression} } }`,
        'result',
        'message',
        environment,
      ).is,
    failure(code: string) {
      try {
        compile(code);
      } catch (error) {
        if (error instanceof DiagnosticError) return error.diagnostic;
        throw error;
      }
      throw new Error('The compile succeeded');
    },
    restart() {
      compiler.close();
      compiler = new Compiler(settings, diskHost);
    },
  };
}
