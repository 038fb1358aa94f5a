import fs from 'node:fs';
import { nameMatcher } from '@bunraku/host';
import { problem } from '@bunraku/values';
import { inspectPath } from '../../system/pinned-path.ts';
import type { SearchQuery } from './services.ts';

export interface TreeEntry {
  readonly relativePath: string;
  readonly stat: fs.Stats;
}

export const below = (root: string, relativePath: string): string =>
  relativePath === '.' ? root : `${root === '/' ? '' : root}/${relativePath}`;

/** A link that leads nowhere is still a link, even when links are followed. */
export const statOf = (file: string, links: SearchQuery['links']): fs.Stats | undefined =>
  (links === 'follow' ? inspectPath(file, true) : undefined) ?? inspectPath(file);

/** What lies below `root`. `isShielded` leaves out a path and all under it. */
export function listTree(root: string, query: SearchQuery, isShielded?: (file: string) => boolean): TreeEntry[] {
  const { links, recurseLimit = Infinity, maxFiles } = query;
  const isIgnored = nameMatcher(query.ignore, { dot: true });
  const entries: TreeEntry[] = [];
  const visit = (relative: string, ancestors: readonly fs.Stats[]): void => {
    const directory = below(root, relative);
    for (const name of fs.readdirSync(directory)) {
      const relativePath = relative === '.' ? name : `${relative}/${name}`;
      const file = below(root, relativePath);
      if (isIgnored(name) || isShielded?.(file)) continue;
      const stat = statOf(file, links);
      if (!stat && name.includes('\ufffd'))
        throw problem('not-utf8', `The name of ${file} is not UTF-8; rename or ignore it`);
      if (!stat) continue;
      if (entries.push({ relativePath, stat }) > maxFiles && maxFiles > 0) {
        throw problem(
          'too-many-files',
          `The directory '${root}' has more entries than the ${maxFiles} that max_files allows`,
        );
      }
      const isLoop = ancestors.some(({ dev, ino }) => dev === stat.dev && ino === stat.ino);
      if (stat.isDirectory() && ancestors.length < recurseLimit && !isLoop) visit(relativePath, [...ancestors, stat]);
    }
  };
  const top = statOf(root, links);
  if (top?.isDirectory() && recurseLimit > 0) visit('.', [top]);
  return entries;
}
