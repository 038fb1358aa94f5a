import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { problem, type Log } from '@bunraku/values';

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

const readIfThere = (file: string): string | undefined =>
  fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined;

/** Links the modules that r10k or git's submodules put in the working tree, since no commit holds their files. */
function lendInstalledModules(top: string, copy: string, modulepath: readonly string[]): boolean {
  let lent = false;
  for (const folder of modulepath.filter((each) => fs.existsSync(each))) {
    const relative = path.relative(top, path.join(fs.realpathSync(path.dirname(folder)), path.basename(folder)));
    if (relative.startsWith('..')) continue;
    const staged = git(top, ['--literal-pathspecs', 'ls-files', '-z', '--stage', '--', relative || '.']).split('\0');
    const files = staged.filter((entry) => entry && !entry.startsWith(SUBMODULE_MODE));
    const tracked = new Set(files.map((entry) => path.relative(relative, entry.replace(/^.*?\t/, '')).split('/')[0]));
    // The folder is itself a tracked link, which the copy has too.
    if (tracked.has('')) continue;
    for (const name of fs.readdirSync(folder).filter((module) => !tracked.has(module) && !module.startsWith('.'))) {
      const link = path.join(copy, relative, name);
      const present = fs.lstatSync(link, { throwIfNoEntry: false });
      if (present && !(present.isDirectory() && fs.readdirSync(link).length === 0)) continue;
      // A submodule is checked out as an empty folder.
      if (present) fs.rmdirSync(link);
      fs.mkdirSync(path.dirname(link), { recursive: true });
      fs.symlinkSync(path.join(folder, name), link);
      lent = true;
    }
  }
  return lent;
}

/** Writes a commit's files below `scratch` without touching the repository, and returns the copy of `root`. */
export function checkOut(
  root: string,
  commit: string,
  modulepath: readonly string[],
  scratch: string,
  log: Log,
): string {
  const top = git(root, ['rev-parse', '--show-toplevel']);
  const copy = path.join(scratch, 'tree');
  fs.mkdirSync(copy);
  // An index of our own, and not `git archive`, which leaves out what is marked export-ignore.
  const ownIndex = { GIT_INDEX_FILE: path.join(scratch, 'index') };
  git(top, ['read-tree', '--no-sparse-checkout', commit], ownIndex);
  git(top, ['checkout-index', '--all', `--prefix=${copy}/`], ownIndex);

  const copiedRoot = path.join(copy, git(root, ['rev-parse', '--show-prefix']));
  const short = commit.slice(0, 8);
  if (!fs.existsSync(copiedRoot)) throw problem('unknown-side', `The revision ${short} does not hold ${root}`);
  const lent = lendInstalledModules(top, copy, modulepath);
  const [then, now] = [copiedRoot, root].map((folder) => readIfThere(path.join(folder, 'Puppetfile')));
  const moved = lent && git(top, ['diff-index', '--cached', commit]).includes(`:${SUBMODULE_MODE} `);
  if (then !== now || moved) {
    const message = `The Puppetfile or submodules of ${short} are not the working tree's, whose installed modules are used for it`;
    log({ level: 'warning', message: `${message}. To compare versions of modules, deploy both as environments` });
  }
  return copiedRoot;
}
