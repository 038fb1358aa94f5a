import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

function describeEntry(file: string, stat: fs.Stats) {
  const owner = `${stat.uid}:${stat.gid}`;
  if (stat.isSymbolicLink()) return `link ${owner} ${fs.readlinkSync(file)}`;
  const access = `${(stat.mode & 0o7777).toString(8)} ${owner}`;
  if (!stat.isFile()) return `${stat.isDirectory() ? 'directory' : 'special'} ${access}`;
  return `file ${access} ${stat.size} ${createHash('sha1').update(fs.readFileSync(file)).digest('hex')}`;
}

/** The kind, mode, owner and content of everything below `root`, by relative path. */
export function treeOf(root: string, relative = '.', tree: Record<string, string> = {}) {
  const file = path.join(root, relative);
  const stat = fs.lstatSync(file);
  tree[relative] = describeEntry(file, stat);
  for (const name of stat.isDirectory() ? fs.readdirSync(file) : []) treeOf(root, path.join(relative, name), tree);
  return tree;
}
