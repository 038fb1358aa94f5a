import { createHash } from 'node:crypto';
import { channel } from 'node:diagnostics_channel';
import path from 'node:path';
import type { Host, TextCache } from '@bunraku/host';
import {
  firstError,
  parseManifest,
  parseTemplate,
  type Manifest,
  type ParseResult,
  type Template,
} from '@bunraku/language';
import type { Source } from '@bunraku/values';
import { packTree, unpackTree } from './packed-tree.ts';

/** Raise it whenever the tree's shape, the grammar or a check changes. */
export const FORMAT_VERSION = 6;
/** Parsing this much repays optimizing, which the launcher holds back until told. */
const LONG_TEXT = 200_000;

/** Parsed code, kept between processes under the digest of its text. */
export class ParseCache {
  private readonly cache: TextCache | undefined;
  /** Environments mostly hold the same files, and share their trees. */
  private readonly inUse = new Map<string, WeakRef<object>>();
  private readonly unused = new FinalizationRegistry<string>((name) => {
    if (!this.inUse.get(name)?.deref()) this.inUse.delete(name);
  });

  constructor(host: Host, directory: string | undefined) {
    this.cache =
      directory === undefined ? undefined : host.openCache(path.join(directory, `parsed-v${FORMAT_VERSION}`));
  }

  manifest(source: Source): ParseResult<Manifest> {
    return this.fetch(source, 'pp', parseManifest);
  }

  template(source: Source): ParseResult<Template> {
    return this.fetch(source, 'epp', parseTemplate);
  }

  private fetch<Tree>(source: Source, kind: string, parse: (source: Source) => ParseResult<Tree>): ParseResult<Tree> {
    const name = `${createHash('sha256').update(source.text).digest('hex')}.${kind}`;
    const shared = this.inUse.get(name)?.deref();
    if (shared) return { tree: shared as Tree, diagnostics: [] };
    const result = this.read(source, name, parse);
    if (result.diagnostics.length === 0) {
      this.inUse.set(name, new WeakRef(result.tree as object));
      this.unused.register(result.tree as object, name);
    }
    return result;
  }

  private read<Tree>(source: Source, name: string, parse: (source: Source) => ParseResult<Tree>): ParseResult<Tree> {
    const stored = this.cache?.get(name);
    if (stored !== undefined) {
      const { tree, diagnostics } = unpackTree(stored) as ParseResult<Tree>;
      // The same text may have been stored from another file.
      return {
        tree,
        diagnostics: diagnostics.map((each) => ({ ...each, place: { ...each.place, file: source.path } })),
      };
    }
    if (source.text.length > LONG_TEXT) channel('bunraku:long-work').publish({});
    const result = parse(source);
    if (!firstError(result.diagnostics)) this.cache?.set(name, packTree(result));
    return result;
  }
}
