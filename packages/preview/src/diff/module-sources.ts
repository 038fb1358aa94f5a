import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { SourceFile, SourceFiles, SourceReader } from '../compare/index.ts';

/** A larger file is compared by its digest alone. */
const MAX_SHOWN_BYTES = 2 ** 20;
const MODULE_URL = /^puppet:\/\/[^/]*\/(modules|scripts)\/([a-z]\w*)(?:\/(.*))?$/s;

function digestOf(file: string): string {
  const hash = createHash('sha256');
  const chunk = Buffer.allocUnsafe(2 ** 16);
  const descriptor = fs.openSync(file, 'r');
  try {
    for (let length; (length = fs.readSync(descriptor, chunk)) > 0;) hash.update(chunk.subarray(0, length));
  } finally {
    fs.closeSync(descriptor);
  }
  return `{sha256}${hash.digest('hex')}`;
}

function sourceFile(file: string, size: number): SourceFile {
  const text = (): string | undefined => {
    const bytes = size <= MAX_SHOWN_BYTES ? fs.readFileSync(file) : undefined;
    return bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
  };
  return { digest: digestOf(file), text };
}

const described = (digest: string): SourceFile => ({ digest, text: () => undefined });

function readTree(root: string, depth: number, skipped?: string): SourceFiles | undefined {
  if (!fs.existsSync(root)) return undefined;
  const files = new Map<string, SourceFile>();
  const visit = (relative: string, levels: number): void => {
    const file = path.join(root, relative);
    const stat = relative === '' ? fs.statSync(file) : fs.lstatSync(file);
    if (stat.isSymbolicLink()) files.set(relative, described(`a link to ${fs.readlinkSync(file)}`));
    else if (stat.isFile()) files.set(relative, sourceFile(file, stat.size));
    else if (stat.isDirectory()) {
      if (relative !== '') files.set(relative, described('a folder'));
      for (const name of levels > 0 ? fs.readdirSync(file) : []) {
        if (name !== skipped) visit(path.join(relative, name), levels - 1);
      }
    }
  };
  visit('', depth);
  return files;
}

const rootOf = (module: string, modulepath: readonly string[]): string | undefined =>
  modulepath.map((folder) => path.join(folder, module)).find((folder) => fs.existsSync(folder));

/** Equal for modules with the same files, or the same in one `folder`. Undefined where there is no such thing. */
export function moduleDigest(module: string, modulepath: readonly string[], folder = ''): string | undefined {
  const root = rootOf(module, modulepath);
  const files = root === undefined ? undefined : readTree(path.join(root, folder), Infinity, '.git');
  return (
    files &&
    Array.from(files, ([name, { digest }]) => `${name} ${digest}`)
      .sort()
      .join('\n')
  );
}

/** Reads `puppet:///modules/…` and `puppet:///scripts/…` as the server would, once for all nodes. Other sources are not part of the code. */
export function moduleSources(modulepath: readonly string[]): SourceReader {
  const known = new Map<string, SourceFiles | undefined>();
  const read: SourceReader = (url, depth) => {
    const [, mount, module, rest = ''] = MODULE_URL.exec(url) ?? [];
    if (module === undefined) return undefined;
    const root = rootOf(module, modulepath);
    const relative = rest.replaceAll(/(?:%[\da-f]{2})+/gi, (code) =>
      Buffer.from(code.replaceAll('%', ''), 'hex').toString(),
    );
    if (root === undefined || relative.split('/').includes('..')) return undefined;
    return readTree(path.resolve(root, mount === 'modules' ? 'files' : 'scripts', `./${relative}`), depth);
  };
  return (url, depth) => {
    const key = `${depth} ${url}`;
    if (!known.has(key)) known.set(key, read(url, depth));
    return known.get(key);
  };
}
