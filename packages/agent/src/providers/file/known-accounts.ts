import type { Value } from '@bunraku/values';
import { findGroup, findUser, groupId, userId } from '../../system/accounts.ts';

/** For comparing only. Every lookup has to check the account files, and files in a row mostly ask the same. */
export class KnownAccounts {
  constructor(private readonly once: <Reading>(key: string, read: () => Reading) => Reading) {}

  userId(user: string): number | undefined {
    return this.once(`user ${user}`, () => userId(user));
  }

  groupId(group: string): number | undefined {
    return this.once(`group ${group}`, () => groupId(group));
  }

  userName(uid: number): Value {
    return this.once(`uid ${uid}`, () => findUser(uid)?.name ?? uid);
  }

  groupName(gid: number): Value {
    return this.once(`gid ${gid}`, () => findGroup(gid)?.name ?? gid);
  }
}
