import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { namesIn, publish, touch, withDraft } from '../cache/folders.ts';

/** Where each link leads, by its path. */
export type Links = ReadonlyMap<string, string>;

/** A folder of links in the cache. It is named after them, and so never changes. */
export async function viewOf(cache: string, links: Links): Promise<string> {
  const view = path.join(cache, 'views', hash('sha256', JSON.stringify([...links])).slice(0, 24));
  if (fs.existsSync(view)) {
    touch(view);
    return view;
  }
  await withDraft(path.dirname(view), async (draft) => {
    for (const name of links.keys()) fs.mkdirSync(path.dirname(path.join(draft, name)), { recursive: true });
    for (const [name, target] of links) fs.symlinkSync(target, path.join(draft, name));
    await publish(draft, view);
  });
  return view;
}

/** `added`, and links to all else that is in `root`. */
export function mergedWith(root: string, added: Links, folder = '.'): Links {
  const isAbove = (name: string): boolean => [...added.keys()].some((each) => each.startsWith(`${name}/`));
  const others = namesIn(path.join(root, folder)).flatMap((entry): [string, string][] => {
    const name = path.join(folder, entry);
    if (added.has(name)) return [];
    return isAbove(name) ? [...mergedWith(root, added, name)] : [[name, path.join(root, name)]];
  });
  return new Map([...others, ...added]);
}
