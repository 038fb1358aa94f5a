// Copies a Node into the package, with the libraries that a machine cannot be expected to have.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

/** Those of glibc and GCC, which the packages depend on. */
const SYSTEM_LIBRARY = /^(ld-linux.*|lib(c|m|dl|rt|util|pthread|gcc_s|stdc\+\+|atomic))\.so/;
const LICENSE_PLACES = ['LICENSE', 'share/doc/node/LICENSE', 'share/doc/nodejs/LICENSE'];

export interface OwnNode {
  readonly version: string;
  readonly arch: string;
  /** The names of the system's libraries that it loads. */
  readonly needs: readonly string[];
}

function librariesOf(program: string): (readonly [name: string, file: string])[] {
  const listing = execFileSync('ldd', [program], { encoding: 'utf8', env: { PATH: process.env.PATH } });
  return [...listing.matchAll(/^\s*(\S+) => (.*?)(?: \(0x\w+\))?$/gm)].map(([, name, file]) => [name!, file!]);
}

function describe(program: string): { version: string; arch: string; execPath: string } {
  const ask = 'JSON.stringify({ version: process.versions.node, arch: process.arch, execPath: process.execPath })';
  try {
    return JSON.parse(execFileSync(program, ['-p', ask], { encoding: 'utf8', stdio: 'pipe' })) as never;
  } catch {
    throw new Error(`${program} is not a Node that runs on this machine`);
  }
}

/** Fills `home`'s `bin` and `lib`, and puts Node's licence in `documents`. `oldest` is a version such as 20.19. */
export async function copyNode(program: string, oldest: string, home: string, documents: string): Promise<OwnNode> {
  const { version, arch, execPath } = describe(program);
  if (version.localeCompare(oldest, 'en', { numeric: true }) < 0)
    throw new Error(`Node ${version} is older than ${oldest}`);
  const prefix = path.resolve(execPath, '../..');
  const copy = path.join(home, 'bin/node');
  fs.cpSync(execPath, copy);
  // A Node with a prefix of its own, as conda's has, looks in ../lib.
  for (const [name, file] of librariesOf(execPath)) {
    const isItsOwn = prefix !== '/usr' && path.dirname(path.resolve(file)) === path.join(prefix, 'lib');
    if (isItsOwn) fs.cpSync(fs.realpathSync(file), path.join(home, 'lib', name));
  }
  const needs = librariesOf(copy).flatMap(([name, file]) => (file.startsWith(home) ? [] : name));
  const foreign = needs.filter((name) => !SYSTEM_LIBRARY.test(name));
  if (foreign.length > 0) {
    throw new Error(
      `${execPath} needs ${foreign.join(', ')}. Name a self-contained Node, such as nodejs.org's, with --node`,
    );
  }
  const license = LICENSE_PLACES.map((place) => path.join(prefix, place)).find((file) => fs.existsSync(file));
  if (license) fs.cpSync(license, path.join(documents, 'LICENSE.node'));
  else console.error(`Warning: ${prefix} has no LICENSE for Node, so the packages lack it`);

  // The build keeps bytecode only for the Node that ran it.
  if (!fs.existsSync(`dist/lib/${bytecodeOf({ version, arch })}`)) {
    const { rehearse } = (await import(pathToFileURL('scripts/rehearsals.js').href)) as {
      rehearse: (node: string) => void;
    };
    rehearse(execPath);
  }
  return { version, arch, needs };
}

/** The folder, in `dist/lib`. */
export const bytecodeOf = ({ version, arch }: Pick<OwnNode, 'version' | 'arch'>): string =>
  `precompiled/v${version}-${arch}`;
