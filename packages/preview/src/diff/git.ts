import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';
import { pathInCopy, type Relocation } from '../trial/relocation.ts';
import { puppetfileEntries } from './puppetfile.ts';

const MAX_OUTPUT_BYTES = 2 ** 28;
const SUBMODULE_MODE = '160000';

function git(folder: string, args: readonly string[], env?: NodeJS.ProcessEnv): string {
  const options = { cwd: folder, env: { ...process.env, ...env }, maxBuffer: MAX_OUTPUT_BYTES };
  const { status, stdout, stderr, error } = spawnSync('git', args, { ...options, encoding: 'utf8' });
  if (status !== 0)
    throw problem('git-failed', `git ${args[0]} failed in ${folder}: ${error?.message ?? stderr.trim()}`);
  return stdout.replace(/\n$/, '');
}

/** Undefined if there is no such revision, no repository or no git. */
export function findCommit(folder: string, revision: string): string | undefined {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
  const { status, stdout, stderr } = spawnSync('git', args, { cwd: folder, encoding: 'utf8' });
  if (stderr?.includes('safe.directory')) throw problem('git-failed', stderr.trim());
  return status === 0 ? stdout.trim() : undefined;
}

/** The branch that a revision names or counts back from, or else the one that is checked out. */
export function branchOf(folder: string, revision: string): string | undefined {
  const nameOf = (each: string): string | undefined => {
    const args = ['rev-parse', '--verify', '--quiet', '--symbolic-full-name', '--end-of-options', each];
    const { stdout } = spawnSync('git', args, { cwd: folder, encoding: 'utf8' });
    return /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(stdout)?.[1];
  };
  return nameOf(revision.replace(/[~^].*/s, '')) ?? nameOf('HEAD');
}

/** Each path in an index, with the commit that it is at if it is a submodule. */
function indexEntries(top: string, env?: NodeJS.ProcessEnv): Map<string, string | undefined> {
  const entries = git(top, ['ls-files', '-z', '--stage'], env).matchAll(/(\d+) (\w+) \d\t([^\0]*)\0/g);
  return new Map(Array.from(entries, ([, mode, id, file]) => [file!, mode === SUBMODULE_MODE ? id : undefined]));
}

/** Writes a commit's files, and those of its submodules as it has them. */
function writeCommit(top: string, commit: string, copy: string, scratch: string): void {
  fs.mkdirSync(copy, { recursive: true });
  // An index of our own, and not `git archive`, which leaves out what is marked export-ignore.
  const ownIndex = { GIT_INDEX_FILE: path.join(scratch, `index-${crypto.randomUUID()}`) };
  git(top, ['read-tree', '--no-sparse-checkout', commit], ownIndex);
  git(top, ['checkout-index', '--all', `--prefix=${copy}/`], ownIndex);
  for (const [name, wanted] of indexEntries(top, ownIndex)) {
    if (wanted === undefined) continue;
    const folder = path.join(top, name);
    if (fs.existsSync(path.join(folder, '.git')) && findCommit(folder, wanted)) {
      writeCommit(folder, wanted, path.join(copy, name), scratch);
    } else if (indexEntries(top).get(name) !== wanted) {
      throw problem(
        'unknown-side',
        `The revision has the submodule ${name} at ${wanted.slice(0, 8)}, which is not here`,
        {
          hint: `Check it out in ${folder}, and fetch that commit.`,
        },
      );
    }
  }
}

/** Links the modules that r10k put in the working tree, since no commit holds their files. */
function lendInstalledModules(
  tree: Relocation,
  modulepath: readonly string[],
  isWanted: (name: string) => boolean,
): void {
  const tracked = [...indexEntries(tree.original).keys()].map((file) => `${path.join(tree.original, file)}/`);
  for (const folder of modulepath.filter((each) => fs.existsSync(each))) {
    const real = path.join(fs.realpathSync(path.dirname(folder)), path.basename(folder));
    const copy = pathInCopy(real, tree);
    // A folder that is itself a tracked link or a submodule is whole in the copy.
    if (copy === undefined || tracked.includes(`${real}/`)) continue;
    for (const name of fs.readdirSync(folder).filter((each) => !each.startsWith('.') && isWanted(each))) {
      const link = path.join(copy, name);
      const isTracked = tracked.some((file) => file.startsWith(`${real}/${name}/`));
      if (isTracked || fs.lstatSync(link, { throwIfNoEntry: false })) continue;
      fs.mkdirSync(copy, { recursive: true });
      fs.symlinkSync(path.join(folder, name), link);
    }
  }
}

/** Writes a commit below `scratch` without touching the repository. Gives the copy of it, and of `root` in it. */
export function checkOut(
  root: string,
  commit: string,
  modulepath: readonly string[],
  scratch: string,
): { tree: Relocation; root: string } {
  const tree = { original: git(root, ['rev-parse', '--show-toplevel']), copy: path.join(scratch, 'tree') };
  writeCommit(tree.original, commit, tree.copy, scratch);
  const copiedRoot = path.resolve(tree.copy, git(root, ['rev-parse', '--show-prefix']));
  if (!fs.existsSync(copiedRoot)) {
    throw problem('unknown-side', `The revision ${commit.slice(0, 8)} does not hold ${root}`);
  }
  const [then, now] = [puppetfileEntries(copiedRoot), puppetfileEntries(root)];
  lendInstalledModules(tree, modulepath, (name) => then.has(name) || !now.has(name));
  return { tree, root: copiedRoot };
}
