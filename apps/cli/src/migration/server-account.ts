/** The user that the packaged server runs as. */
import fs from 'node:fs';
import os from 'node:os';
import { fileURLToPath } from 'node:url';
import { accountOf } from '../server/account.ts';

/** Node has it, and its types do not. */
type Privileged = typeof process & { initgroups(user: string, group: number): void };

export const SERVER_USER = 'puppet';

export class ServerAccount {
  /** Undefined unless this is root, and there is such a user. */
  private readonly ids = accountOf(SERVER_USER);

  get group(): number | undefined {
    return this.ids?.gid;
  }

  give(...files: readonly string[]): void {
    const { ids } = this;
    for (const file of files) {
      if (ids && fs.lstatSync(file, { throwIfNoEntry: false })) fs.lchownSync(file, ids.uid, ids.gid);
    }
  }

  owns(file: string): boolean {
    return this.ids !== undefined && fs.statSync(file, { throwIfNoEntry: false })?.uid === this.ids.uid;
  }

  /** For the rest of the process. False, and nothing changes, if that user could not run this program. */
  become(): boolean {
    const { uid, gid } = this.ids!;
    process.seteuid!(uid);
    try {
      for (const file of [process.execPath, fileURLToPath(import.meta.url)]) fs.closeSync(fs.openSync(file, 'r'));
    } catch {
      return false;
    } finally {
      process.seteuid!(0);
    }
    process.chdir('/');
    (process as Privileged).initgroups(SERVER_USER, gid);
    process.setgid!(gid);
    process.setuid!(uid);
    process.env.HOME = os.userInfo().homedir;
    return true;
  }
}
