import fs from 'node:fs';
import path from 'node:path';
import { askGit } from '../cache/git.ts';
import type { Wanted } from '../cache/origins.ts';

function versionOf(folder: string): unknown {
  try {
    return (JSON.parse(fs.readFileSync(path.join(folder, 'metadata.json'), 'utf8')) as { version?: unknown }).version;
  } catch {
    return undefined;
  }
}

/** Whether a module that somebody installed is the one that is asked for. Undefined where its files do not say. */
export async function isAsWanted(folder: string, wanted: Wanted): Promise<boolean | undefined> {
  if (wanted.kind === 'forge') {
    const version = versionOf(folder);
    const isPinned = wanted.version !== undefined && wanted.version !== 'latest';
    return isPinned && version !== undefined ? version === wanted.version : undefined;
  }
  if (!fs.existsSync(path.join(folder, '.git'))) return undefined;
  const ask = (...args: string[]): Promise<string | undefined> => askGit(['-C', folder, ...args]);
  // r10k leaves a detached head. A clone that is on a branch is one that somebody works in.
  if ((await ask('symbolic-ref', '--quiet', 'HEAD')) !== undefined) return undefined;
  const commitOf = (ref: string): Promise<string | undefined> =>
    ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);
  for (const ref of wanted.refs) {
    const commit = (await commitOf(`origin/${ref}`)) ?? (await commitOf(ref));
    if (commit !== undefined) return commit === (await commitOf('HEAD'));
  }
  return false;
}
