/** A repository's refs, listed as `git ls-remote` and `git show-ref` print them. */
import fs from 'node:fs';
import path from 'node:path';

/** Commits by the full name of their ref. */
export type Refs = ReadonlyMap<string, string>;

/** A tag's commit is listed after the tag itself, and so replaces it. */
export const parseRefs = (listing: string): Refs =>
  new Map(Array.from(listing.matchAll(/^([\da-f]+)\s+(\S+?)(?:\^\{\})?$/gm), ([, id, name]) => [name!, id!]));

/** The listing of a fresh clone, which has all its refs in one file. Undefined if this git keeps them otherwise. */
export function packedRefsOf(clone: string): string | undefined {
  const file = path.join(clone, 'packed-refs');
  const packed = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  if (!/^# pack-refs with:.* fully-peeled /.test(packed)) return undefined;
  const listing = packed.replace(/.*\n/, '').replaceAll(/^[\da-f]+ (\S+)\n\^([\da-f]+)$/gm, '$2 $1');
  const head = fs.readFileSync(path.join(clone, 'HEAD'), 'utf8').trim();
  const commit = head.startsWith('ref: ') ? parseRefs(listing).get(head.slice('ref: '.length)) : head;
  return commit === undefined ? listing : `${commit} HEAD\n${listing}`;
}
