import { spawnSync } from 'node:child_process';

/** To hand files over to. Undefined unless this is root, and there is such a user. */
export function accountOf(user: string): { uid: number; gid: number } | undefined {
  if (process.geteuid!() !== 0) return undefined;
  const [uid, gid] = ['-u', '-g'].map((flag) => spawnSync('id', [flag, '--', user], { encoding: 'utf8' }).stdout);
  return uid && gid ? { uid: Number(uid), gid: Number(gid) } : undefined;
}
