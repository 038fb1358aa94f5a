// Turns a recursive file into one resource for each entry below it.
import path from 'node:path';
import { METAPARAMETERS } from '@bunraku/catalog';
import type { Value } from '@bunraku/values';
import type { Generated, ProviderContext, Resource } from '../provider.ts';
import type { SearchQuery } from './services.ts';
import { searchSource, type FoundSource } from './sources.ts';
import { normalizePath, type FileSpec } from './spec.ts';
import { below, listTree } from './tree.ts';

const SOFT_MAX_FILES = 1000;
const NOT_INHERITED = new Set(['path', 'ensure', 'recurse', 'recurselimit', 'max_files', 'target', 'source']);

function* ancestorsOf(file: string): Iterable<string> {
  for (let at = file.lastIndexOf('/'); at > 0; at = file.lastIndexOf('/', at - 1)) yield file.slice(0, at);
}

function queryOf({ links, checksumType, sourcePermissions, recursion }: FileSpec): SearchQuery {
  const { limit, maxFiles, ignore } = recursion!;
  return { links, checksumType, sourcePermissions, recurseLimit: limit, ignore, maxFiles };
}

/** All that a recursive file takes from its sources, by relative path. */
export async function searchSources(spec: FileSpec, { files }: ProviderContext): Promise<Map<string, FoundSource>> {
  const merged = new Map<string, FoundSource>();
  for (const source of spec.sources) {
    for (const [relativePath, found] of await searchSource(source, queryOf(spec), files)) {
      if (!merged.has(relativePath)) merged.set(relativePath, found);
    }
    if (merged.size > 0 && (!spec.recursion!.allSources || merged.get('.')?.type !== 'directory')) break;
  }
  return merged;
}

export class Recursor {
  /** The sources of the children just generated, by path, until each is validated. */
  readonly sources = new Map<string, FoundSource>();
  private readonly managed = new Set<string>();
  /** For each directory, a managed file below it that is meant to stay. */
  private readonly occupants = new Map<string, Resource>();

  constructor(private readonly context: ProviderContext) {
    for (const resource of context.resources.ofType('file')) {
      const file = normalizePath(resource.parameters.get('path') as string);
      this.managed.add(file);
      if (resource.parameters.get('ensure') === 'absent') continue;
      for (const ancestor of ancestorsOf(file)) this.occupants.set(ancestor, resource);
    }
  }

  async expand(spec: FileSpec): Promise<Generated[]> {
    const { resource } = spec;
    const { remoteOnly, maxFiles, purge } = spec.recursion!;
    const query = queryOf(spec);
    const children = new Map<string, Record<string, Value>>();
    const spared = new Map<string, Resource>();
    const local = remoteOnly ? [] : listTree(spec.path, query, (file) => this.managed.has(file));
    for (const { relativePath, stat } of local) {
      const file = below(spec.path, relativePath);
      const occupant = purge && spec.force && stat.isDirectory() ? this.occupants.get(file) : undefined;
      if (occupant) spared.set(file, occupant);
      else children.set(file, purge ? { ensure: 'absent' } : {});
    }
    const [target] = spec.targets;
    if (target !== undefined) {
      spec.ensure = 'directory';
      for (const { relativePath, stat } of listTree(target, query)) {
        const link = { ensure: 'link', target: below(target, relativePath) };
        children.set(below(spec.path, relativePath), stat.isDirectory() ? { ensure: 'directory' } : link);
      }
    }
    for (const [relativePath, found] of await searchSources(spec, this.context)) {
      if (relativePath === '.') spec.found = found;
      else if (!this.isShielded(below(spec.path, relativePath), spec.path)) {
        children.set(below(spec.path, relativePath), {});
        this.sources.set(below(spec.path, relativePath), found);
      }
    }
    for (const [file, { ref }] of spared) {
      if (!children.has(file)) resource.log('warning', `Not purging ${file}, because ${ref} still depends on it`);
    }
    if (maxFiles === 0 && children.size > SOFT_MAX_FILES) {
      const message = `The directory '${spec.path}' has ${children.size} entries; set max_files to allow over ${SOFT_MAX_FILES} without this warning`;
      this.context.log({ level: 'warning', message });
    }
    const inherited = [...resource.parameters].filter(
      ([name]) => !NOT_INHERITED.has(name) && !METAPARAMETERS.has(name),
    );
    const sensitive = [...resource.sensitive];
    return [...children.keys()]
      .filter((file) => !this.isShielded(file, spec.path))
      .sort()
      .map((title) => {
        const parameters = new Map([...inherited, ...Object.entries(children.get(title)!)]);
        return { type: 'file', title, parameters, sensitive };
      });
  }

  /** What another resource manages, and all below it, is that resource's business. */
  private isShielded(file: string, root: string): boolean {
    for (let at = file; at.length > root.length; at = path.dirname(at)) if (this.managed.has(at)) return true;
    return false;
  }
}
