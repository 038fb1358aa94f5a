/** What makes a catalog static for Puppet's agent: its files' metadata, with where to get that very content. */
import path from 'node:path';
import type { EnvironmentLayout } from '@bunraku/compiler/layout';
import { nameMatcher } from '@bunraku/host';
import type { SourcedFile } from '@bunraku/site/serving';
import { HttpError } from '../http/http-error.ts';
import type { Call } from '../http/route.ts';
import { CHECKSUM_TYPES, type ChecksumType } from './checksums.ts';
import type { DescribeOptions, FileMetadata, FileTree } from './file-tree.ts';
import type { Mounts } from './mounts.ts';
import { refusedIn } from './restricted.ts';

/** Sources that name a server, and names that do not pass through the agent's URLs unchanged, are left to it. */
const MODULE_SOURCE = /^puppet:\/\/\/(modules\/\w+\/[^%?#]+)$/;
const CONTENT_PATH = /^[^/]+\/(\w+)\/files\/(.+)$/s;

type Inlined = FileMetadata & { readonly content_uri?: string | undefined };

/** The path of the file server that the path of a `content_uri` stands for. */
export function servedPathOf(contentPath: string): string | undefined {
  const [, module, rest] = CONTENT_PATH.exec(contentPath) ?? [];
  return module && `modules/${module}/${rest}`;
}

function optionsFor(file: SourcedFile, checksumType: ChecksumType): DescribeOptions {
  const maxFiles = Number(file.max_files?.[0] ?? 0);
  return {
    links: file.links?.[0] === 'follow' ? 'follow' : 'manage',
    checksumType: CHECKSUM_TYPES.find((type) => type === file.checksum?.[0]) ?? checksumType,
    permissions: (file.source_permissions?.[0] ?? 'ignore') !== 'ignore',
    depth: ['true', 'remote'].includes(file.recurse?.[0] ?? '') ? Number(file.recurselimit?.[0] ?? Infinity) : 0,
    maxFiles: maxFiles > 0 ? maxFiles : Infinity,
    isIgnored: nameMatcher(file.ignore ?? []),
  };
}

export class StaticCatalogs {
  constructor(
    private readonly mounts: Mounts,
    private readonly tree: FileTree,
  ) {}

  /** Adds to a catalog's JSON. A file that cannot be described is left out, so the agent asks, and reports why. */
  async complete(
    { json, sourced: files, layout }: { json: Uint8Array; sourced: readonly SourcedFile[]; layout: EnvironmentLayout },
    checksumType: ChecksumType,
    mayRead: Call['mayRead'],
  ): Promise<Buffer> {
    const single = new Map<string, object>();
    const recursive = new Map<string, object>();
    const inline = async (file: SourcedFile): Promise<void> => {
      const found = await this.describe(file, layout, optionsFor(file, checksumType));
      const [first] = found;
      if (!first || found.some(([from, listing]) => refusedIn(listing, MODULE_SOURCE.exec(from)![1]!, mayRead))) return;
      const [source, [top]] = first;
      single.set(file.title, { ...top, relative_path: null, source });
      if (['true', 'remote'].includes(file.recurse?.[0] ?? '')) recursive.set(file.title, Object.fromEntries(found));
    };
    await Promise.all(files.map(inline));
    const added = { metadata: Object.fromEntries(single), recursive_metadata: Object.fromEntries(recursive) };
    return Buffer.concat([json.subarray(0, -1), Buffer.from(`,${JSON.stringify(added).slice(1)}`)]);
  }

  /** By source. Empty unless all the sources that count are in the version itself. */
  private async describe(
    file: SourcedFile,
    layout: EnvironmentLayout,
    options: DescribeOptions,
  ): Promise<[string, Inlined[]][]> {
    const found: [string, Inlined[]][] = [];
    for (const source of file.source!.map((each) => each.replace(/\/+$/, ''))) {
      const listing = await this.listing(source, layout, options).catch((error: unknown) => {
        if (!(error instanceof HttpError)) throw error;
      });
      if (!listing) return [];
      if (listing.length > 0) found.push([source, listing]);
      if (found.length > 0 && (options.depth === 0 || file.sourceselect?.[0] !== 'all')) break;
    }
    return found;
  }

  private async listing(
    source: string,
    layout: EnvironmentLayout,
    options: DescribeOptions,
  ): Promise<Inlined[] | undefined> {
    const served = MODULE_SOURCE.exec(source)?.[1];
    if (served === undefined) return undefined;
    const location = this.mounts.locate(layout, served, '');
    const [folder] = location.roots;
    if (folder !== undefined && !folder.startsWith(`${layout.root}/`)) return undefined;
    return (await this.tree.describe(location, options)).map((entry) => {
      const content = path.join(...folder!.split('/').slice(-3), location.relative, entry.relative_path!);
      return { ...entry, content_uri: /[%?#]/.test(content) ? undefined : `puppet:///${content}` };
    });
  }
}
