import fs from 'node:fs';
import path from 'node:path';
import { remove } from '../cache/folders.ts';
import type { Recipe } from './recipe.ts';

/**
 * Leaves in a version what `config_version` scripts look for, and fail without: r10k's record, and as much of a
 * repository as lets git name the commit.
 */
export function leaveMarks(root: string, { branch, commit, modules }: Recipe, mirror: string): void {
  const now = `${new Date().toISOString().slice(0, 19).replace('T', ' ')} +0000`;
  const deploys = modules.map(({ name, origin }) =>
    origin.kind === 'git'
      ? { name, version: origin.commit, sha: origin.commit }
      : { name, version: origin.version, sha: null },
  );
  const record = { name: branch, signature: commit, started_at: now, finished_at: now, deploy_success: true };
  // The repository or a module may have put links there.
  for (const name of ['.r10k-deploy.json', '.git']) remove(path.join(root, name));
  fs.writeFileSync(
    path.join(root, '.r10k-deploy.json'),
    JSON.stringify({ ...record, module_deploys: deploys }, undefined, 2),
  );
  for (const folder of ['refs', 'objects/info']) fs.mkdirSync(path.join(root, '.git', folder), { recursive: true });
  fs.writeFileSync(path.join(root, '.git/HEAD'), `${commit}\n`);
  fs.writeFileSync(path.join(root, '.git/objects/info/alternates'), `${path.join(mirror, 'objects')}\n`);
}
