import fs from 'node:fs';
import path from 'node:path';
import type { CatalogResource } from '@bunraku/catalog';
import type { CompileResult } from '@bunraku/compiler';
import type { Host } from '@bunraku/host';
import { remembering, settle, unsettle } from '@bunraku/values';
import { mapTexts, mayMention } from '../map-texts.ts';
import type { CodeVersion } from './version.ts';

/** With `link` in place of `root`, or a template that prints its own path would change its file at every deploy. */
function relocated(result: CompileResult, root: string, link: string): CompileResult {
  const shown = (text: string): string => text.replaceAll(root, () => link);
  const shownFile = remembering(shown);
  // An export that the node also applies has to remain the same object as in the catalog.
  const moved = new Map<CatalogResource, CatalogResource>();
  const move = (resource: CatalogResource): CatalogResource => {
    const known = moved.get(resource);
    if (known) return known;
    const { file } = resource;
    const copy = mayMention(resource, root)
      ? mapTexts({ ...resource }, shown)
      : { ...resource, file: file && shownFile(file) };
    if (resource.exported) moved.set(resource, copy);
    return copy;
  };
  const { catalog, exports } = result;
  const edges = catalog.edges.map((edge) =>
    edge.source.includes(root) || edge.target.includes(root) ? mapTexts(edge, shown) : edge,
  );
  return {
    ...result,
    catalog: { ...catalog, resources: catalog.resources.map(move), edges },
    exports: exports.map(move),
  };
}

/** What tells this link from any other, while it leads to `root`. */
function linkTo(root: string, link: string): string | undefined {
  try {
    const { ino, ctimeMs } = fs.lstatSync(link);
    return path.resolve(path.dirname(link), fs.readlinkSync(link)) === root ? `${ino}:${ctimeMs}` : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The same catalog, with its `code_id`, whether or not a deployed version is the live one. The live one is compiled
 * through its link, as any environment is, and so shares a compiler with the others.
 */
export function compileAsDeployed(version: CodeVersion, compile: (at: CodeVersion) => CompileResult): CompileResult {
  const { root, deployed, ...byName } = version;
  if (!deployed || root === undefined) return compile(version);
  const link = linkTo(root, deployed.link);
  const live = link === undefined ? undefined : settle(() => compile(byName));
  const isLive = live !== undefined && linkTo(root, deployed.link) === link;
  const result = isLive ? unsettle(live) : relocated(compile(version), root, deployed.link);
  return { ...result, catalog: { ...result.catalog, codeId: deployed.id } };
}

/** Has what names the environment by its link, as a global `hiera.yaml` may, read this version and not the live one. */
export function hostAt({ root, deployed }: CodeVersion, host: Host): Host {
  if (!deployed || root === undefined) return host;
  const own = (file: string): string =>
    `${file}/`.startsWith(`${deployed.link}/`) ? root + file.slice(deployed.link.length) : file;
  return {
    ...host,
    stat: (file) => host.stat(own(file)),
    list: (folder) => host.list(own(folder)),
    realPath: (file) => host.realPath(own(file)),
    readSource: (file) => host.readSource(own(file)),
    readBytes: (file, maxBytes) => host.readBytes(own(file), maxBytes),
  };
}
