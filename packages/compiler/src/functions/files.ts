/** Functions that read the compiling machine's files or run its programs. */
import path from 'node:path';
import { Binary, problem, stringify, T, textOf, type Value } from '@bunraku/values';
import type { Call } from '../call.ts';
import { ANYTHING, THE_PLACE, type Environment } from '../loader/environment.ts';
import { defineFunction, repeated, signature, type BuiltinFunction } from '../runtime/define.ts';
import { findFile, findTemplate } from './module-files.ts';

/** What a file or a generator may put into a catalog. */
const MAX_CONTENT_BYTES = 256 * 2 ** 20;

type Finder = (environment: Environment, name: string) => string | undefined;

function firstFound({ compilation }: Call, names: readonly string[], find: Finder): string | null {
  for (const name of names) {
    const found = find(compilation.environment, name);
    if (found !== undefined) return found;
  }
  return null;
}

function readFirst(call: Call, names: readonly string[]): Buffer {
  const found = firstFound(call, names, findFile);
  if (found !== null) return call.compilation.environment.files.host.readBytes(found, MAX_CONTENT_BYTES);
  throw problem(
    'file-not-found',
    `Could not find ${names.length > 1 ? 'any of the files' : 'the file'} ${names.join(', ')}`,
    {
      hint: "A name is an absolute path, or 'module/name' for a file in that module's files folder.",
    },
  );
}

const file = defineFunction('file', {
  doc: 'The content of the first file that exists, each named by an absolute path or as `module/name`. A byte-order mark is dropped and bytes that are not UTF-8 are kept.',
  signatures: [
    signature([T.optional(T.string), repeated(T.optional(T.string))], T.string, (call, first, others) =>
      textOf(readFirst(call, [first, ...others].map(stringify))).replace(/^\ufeff/, ''),
    ),
  ],
});

const binaryFile = defineFunction('binary_file', {
  doc: 'The bytes of a file named by an absolute path or as `module/name`.',
  signatures: [signature([T.string], T.binary, (call, name) => new Binary(readFirst(call, [name])))],
});

function finder(name: string, doc: string, find: Finder): BuiltinFunction {
  const first = (call: Call, names: readonly string[]): Value => {
    const found = firstFound(call, names, find);
    if (found !== null) call.compilation.environment.note(THE_PLACE);
    return found;
  };
  const result = T.optional(T.string);
  return defineFunction(name, {
    doc,
    signatures: [signature([repeated(T.string)], result, first), signature([T.array(T.string)], result, first)],
  });
}

function runGenerator({ compilation }: Call, program: string, args: readonly Value[]): string {
  if (!/^\/[-/\w.+]+$/.test(program) || program.includes('..')) {
    throw problem(
      'bad-generator',
      `The generator '${program}' must be an absolute path of letters, digits and -_.+ without '..'`,
    );
  }
  compilation.environment.note(ANYTHING);
  const { HOME: _home, USER: _user, LOGNAME: _login, ...inherited } = process.env;
  const remaining = compilation.deadline - Date.now();
  // The shell only joins the two streams; the arguments reach the program untouched.
  const command = ['-c', 'exec "$0" "$@" 2>&1', program, ...args.flat().map(stringify)];
  const { status, signal, stdout, error } = process
    .getBuiltinModule('node:child_process')
    .spawnSync('/bin/sh', command, {
      cwd: path.dirname(program),
      env: { ...inherited, LANG: 'C', LC_ALL: 'C' },
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: Number.isFinite(remaining) ? Math.max(1, Math.ceil(remaining)) : undefined,
      killSignal: 'SIGKILL',
      maxBuffer: MAX_CONTENT_BYTES,
    });
  if (status === 0 && !error) return textOf(stdout);
  const reason = error ? error.message : `it ended with ${signal ?? `status ${status}`}: ${stdout.toString().trim()}`;
  throw problem('generator-failed', `Failed to run the generator ${program}: ${reason}`);
}

const generate = defineFunction('generate', {
  doc: 'Runs a program on the compiling machine, in its own folder, and returns all that it prints. A status other than 0 is an error.',
  signatures: [signature([T.string, repeated(T.any)], T.string, runGenerator)],
});

export const fileFunctions = [
  file,
  binaryFile,
  finder(
    'find_file',
    'The path of the first file or folder that exists, named as for `file`; otherwise undef.',
    findFile,
  ),
  finder('find_template', 'The path of the first template that exists; otherwise undef.', findTemplate),
  finder(
    'module_directory',
    'The folder of the first module that exists; otherwise undef.',
    ({ modules }, name) => modules.get(name)?.root,
  ),
  generate,
];
