import fs from 'node:fs';
import { which } from '../../system/command.ts';
import { fileTools } from './file-tools.ts';
import { shadowTools } from './shadow-tools.ts';
import type { UserFields, UserSpec } from './user-spec.ts';

export interface GroupRequest {
  readonly name: string;
  readonly gid: number | undefined;
  readonly allowDuplicate: boolean;
  readonly system: boolean;
}

/** One way to change accounts. It decides nothing. */
export interface AccountTools {
  addUser(spec: UserSpec, fields: UserFields): Promise<void>;
  modifyUser(spec: UserSpec, fields: UserFields): Promise<void>;
  deleteUser(spec: UserSpec): Promise<void>;
  addGroup(group: GroupRequest): Promise<void>;
  renumberGroup(group: GroupRequest): Promise<void>;
  setMembers(group: string, members: readonly string[]): Promise<void>;
  deleteGroup(group: string): Promise<void>;
}

/** Asked anew each time, because Alpine's package of the shadow suite may come earlier in the run. */
export const editsFiles = (provider: string | undefined): boolean =>
  provider === undefined ? fs.existsSync('/etc/alpine-release') && !which('useradd') : provider === 'files';

export const toolsOf = (provider: string | undefined): AccountTools => (editsFiles(provider) ? fileTools : shadowTools);
