import type { Log } from '@bunraku/values';
import { ParameterReader, type Presence } from '../parameter-reader.ts';
import type { Resource } from '../provider.ts';

/** The properties that hold one value, under their names in a manifest and in the order in which they change. */
export interface UserFields {
  readonly home?: string | undefined;
  readonly uid?: number | undefined;
  readonly gid?: number | string | undefined;
  readonly comment?: string | undefined;
  readonly shell?: string | undefined;
  readonly password?: string | undefined;
  readonly password_min_age?: number | undefined;
  readonly password_max_age?: number | undefined;
  readonly password_warn_days?: number | undefined;
  /** Sorted, with commas between. */
  readonly groups?: string | undefined;
  readonly expiry?: string | undefined;
}

export interface UserSpec {
  readonly name: string;
  readonly provider: string | undefined;
  readonly ensure: Presence | undefined;
  /** Without `gid` and `groups`, which depend on what the machine has. */
  readonly fields: UserFields;
  /** Any of these will do; the first that exists is the one that is set. */
  readonly primaryGroups: readonly string[] | undefined;
  readonly groups: readonly string[] | undefined;
  readonly onlyTheseGroups: boolean;
  readonly system: boolean;
  readonly allowDuplicate: boolean;
  readonly managesHome: boolean;
  readonly localOnly: boolean;
  /** Files whose unmanaged keys are removed; `~/` stands for the home directory. */
  readonly purgedKeyFiles: readonly string[];
}

const OF_OTHER_SYSTEMS = [
  'roles',
  'auths',
  'profiles',
  'keys',
  'project',
  'attributes',
  'salt',
  'iterations',
  'loginclass',
  'ia_load_module',
];

function purgedKeyFiles(reader: ParameterReader): string[] {
  const files = reader.allMatching('purge_ssh_keys', /^(true$|false$|\/|~\/|%h\/)/, 'true, false or absolute paths');
  return (files ?? [])
    .filter((file) => file !== 'false')
    .map((file) => (file === 'true' ? '~/.ssh/authorized_keys' : file.replace(/^%h/, '~')));
}

export function userSpecOf(resource: Resource, log: Log): UserSpec {
  const reader = new ParameterReader(resource);
  reader.warnOfUnused(OF_OTHER_SYSTEMS, 'useradd', log);
  const password = reader.text('password');
  if (password !== undefined && /[:\n]/.test(password)) {
    throw reader.invalid('password', "Passwords cannot include ':' or a line break");
  }
  const fields: UserFields = {
    home: reader.text('home'),
    uid: reader.integer('uid'),
    comment: reader.text('comment'),
    shell: reader.text('shell'),
    password,
    password_min_age: reader.integer('password_min_age'),
    password_max_age: reader.integer('password_max_age'),
    password_warn_days: reader.integer('password_warn_days'),
    expiry: reader.matching('expiry', /^(absent|\d{4}-\d\d-\d\d)$/, "YYYY-MM-DD or 'absent'"),
  };
  return {
    name: reader.operand('name'),
    provider: reader.text('provider'),
    ensure: reader.presence([...Object.keys(fields), 'gid', 'groups']),
    fields,
    primaryGroups: reader.texts('gid'),
    groups: reader.allMatching('groups', /^(?!\d+$)[^,]+$/, 'group names, one to an element, not numbers'),
    onlyTheseGroups: reader.choice('membership', ['minimum', 'inclusive']) === 'inclusive',
    system: reader.flag('system') ?? false,
    allowDuplicate: reader.flag('allowdupe') ?? false,
    managesHome: reader.flag('managehome') ?? false,
    localOnly: reader.flag('forcelocal') ?? false,
    purgedKeyFiles: purgedKeyFiles(reader),
  };
}
