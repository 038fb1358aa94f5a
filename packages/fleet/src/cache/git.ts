import { execFile } from 'node:child_process';
import { problem } from '@bunraku/values';
import { publicUrl, withoutLogin } from './urls.ts';

const MAX_OUTPUT_BYTES = 2 ** 28;
const TIMEOUT_MS = 30 * 60_000;
/** A hook that deploys has these set to its own repository. */
const OF_ANOTHER_REPOSITORY =
  /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|QUARANTINE_PATH|(?:ALTERNATE_)?OBJECT_DIRECTOR\w+)$/;
/** A commit gives the same files on every machine, a power cut spoils no repository, and a server that stalls is given up on. */
const CONFIG = {
  'core.autocrlf': 'false',
  'core.fsync': 'objects,pack-metadata,reference',
  'core.hooksPath': '/dev/null',
  'core.sparseCheckout': 'false',
  'maintenance.auto': 'false',
  'gc.auto': '0',
  'protocol.ext.allow': 'never',
  'http.lowSpeedLimit': '1',
  'http.lowSpeedTime': '120',
};

export interface GitAccess {
  readonly proxy?: string | undefined;
  readonly privateKey?: string | undefined;
}

export interface GitOptions extends GitAccess {
  /** With its login. Arguments name it without, since every user of the machine can read those. */
  readonly url?: string;
  readonly variables?: NodeJS.ProcessEnv;
}

let inherited: NodeJS.ProcessEnv | undefined;

function variablesFor({ url, proxy, privateKey, variables }: GitOptions): NodeJS.ProcessEnv {
  const config = Object.entries({
    ...CONFIG,
    ...(url !== undefined && url !== publicUrl(url) && { [`url.${url}.insteadOf`]: publicUrl(url) }),
    ...(proxy !== undefined && { 'http.proxy': proxy }),
    ...(privateKey !== undefined && { 'core.sshCommand': `ssh -i '${privateKey.replaceAll("'", "'\\''")}'` }),
  });
  // Reading all of `process.env` is slow.
  inherited ??= Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_ANOTHER_REPOSITORY.test(name)));
  const all = { ...inherited };
  let count = Number(all.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of config) {
    all[`GIT_CONFIG_KEY_${count}`] = key;
    all[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...all, ...variables, GIT_CONFIG_COUNT: String(count), GIT_TERMINAL_PROMPT: '0' };
}

/** Gives what it printed. */
export function git(args: readonly string[], options: GitOptions = {}): Promise<string> {
  const { url = '' } = options;
  return new Promise((resolve, reject) => {
    const limits = { maxBuffer: MAX_OUTPUT_BYTES, timeout: TIMEOUT_MS };
    execFile('git', args, { env: variablesFor(options), ...limits }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout.trimEnd());
      if (error.code === 'ENOENT') return reject(problem('no-git', 'The git command is not installed'));
      const reason = stderr.trim().replaceAll(/\s*\n\s*/g, ' ') || (error.killed ? 'it took too long' : 'it was ended');
      reject(problem('git-failed', url ? withoutLogin(`git failed for ${url}: ${reason}`, url) : reason));
    });
  });
}

/** For a command that fails to say no. */
export const askGit = (args: readonly string[]): Promise<string | undefined> => git(args).catch(() => undefined);
