import fs from 'node:fs';
import path from 'node:path';
import { MODULE_NAME, type EnvironmentLayout } from '@bunraku/compiler/layout';
import { FileCache } from '@bunraku/host';
import { diskHost } from '@bunraku/host/disk';
import { problem, readSource } from '@bunraku/values';
import type { Environments } from '../environments.ts';
import { badRequest } from '../http/http-error.ts';

/** The mounts that merge one folder of every module. */
const MERGED = new Map([
  ['plugins', 'lib'],
  ['pluginfacts', 'facts.d'],
  ['locales', 'locales'],
]);
/** The mounts whose first segment names a module. */
const PER_MODULE = new Map([
  ['modules', 'files'],
  ['scripts', 'scripts'],
]);

/** Where a path of the file server may be found. */
export interface Location {
  /** Folders that nothing served may leave. Where several hold the same path, the first wins. */
  readonly roots: readonly string[];
  readonly relative: string;
  /** Set for a merged mount, which exists even when it is empty: a folder to describe in its place. */
  readonly standIn?: string | undefined;
}

/** Mount name to folder. Every certificate may read every mount, so a rule that says otherwise is refused. */
export function readFileServerConf(file: string): ReadonlyMap<string, string> {
  const mounts = new Map<string, string>();
  let mount: string | undefined;
  for (const [index, raw] of readSource(file).text.split('\n').entries()) {
    const line = raw.replace(/(^|\s)#.*/s, '').trim();
    const section = /^\[([\w-]+)\]$/.exec(line)?.[1];
    const folder = /^path\s+(.+)$/.exec(line)?.[1];
    if (section !== undefined) mount = section;
    else if (mount !== undefined && folder !== undefined) mounts.set(mount, path.resolve(path.dirname(file), folder));
    else if (line !== '' && !/^allow\s+\*$/.test(line)) {
      throw problem('bad-fileserver-conf', "Only '[mount]', 'path FOLDER' and 'allow *' are supported", {
        at: { file, line: index + 1, column: 1 },
      });
    }
  }
  return mounts;
}

const readNames = (folder: string): string[] => fs.readdirSync(folder).sort();

function forNode(folder: string, certname: string): string {
  const [host = '', ...domain] = certname.split('.');
  const names = { '%H': certname, '%h': host, '%d': domain.join('.') };
  return folder.replaceAll(/%[Hhd]/g, (pattern) => {
    const name = names[pattern as keyof typeof names];
    if (/^\.*$|\//.test(name)) throw badRequest(`The name ${certname} gives no folder for ${pattern}`);
    return name;
  });
}

export class Mounts {
  private readonly files = new FileCache(diskHost);

  constructor(
    private readonly environments: Environments,
    private readonly fileServerConf: string,
  ) {
    this.files.read(fileServerConf, readFileServerConf);
  }

  locate({ modulepath, root }: EnvironmentLayout, servedPath: string, certname: string): Location {
    const [mount = '', ...segments] = servedPath.split('/').filter((segment) => segment !== '' && segment !== '.');
    if (mount === '..' || segments.includes('..') || servedPath.includes('\0')) {
      throw badRequest(`Invalid relative path: '${servedPath}'`);
    }
    this.files.beginRound();

    const merged = MERGED.get(mount);
    if (merged !== undefined) {
      const synced = this.environments.syncedPart(modulepath);
      const roots = [...new Set(synced.flatMap((entry) => this.files.read(entry, readNames) ?? []))].flatMap((name) =>
        this.moduleFolder(synced, name, merged),
      );
      return { roots, relative: segments.join('/'), standIn: segments.length === 0 ? root : undefined };
    }
    const folder = PER_MODULE.get(mount);
    if (folder !== undefined) {
      const [name = '', ...rest] = segments;
      return { roots: this.moduleFolder(modulepath, name, folder), relative: rest.join('/') };
    }
    const custom = this.files.read(this.fileServerConf, readFileServerConf)?.get(mount);
    return { roots: custom === undefined ? [] : [forNode(custom, certname)], relative: segments.join('/') };
  }

  /** A folder of the first module of that name; none if there is no such module. */
  private moduleFolder(modulepath: readonly string[], name: string, folder: string): string[] {
    if (!MODULE_NAME.test(name)) return [];
    const root = modulepath.map((entry) => path.join(entry, name)).find((found) => this.files.isDirectory(found));
    return root === undefined ? [] : [path.join(root, folder)];
  }
}
