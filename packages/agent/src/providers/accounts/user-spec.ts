import { flatten, Sensitive, type Log } from '@bunraku/values';
import { accountOf, ParameterReader, wholeNumber, type Presence } from '../parameter-reader.ts';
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
  /** For each of `fields`, all the values that will do. */
  readonly acceptable: Readonly<Record<string, readonly (string | number)[]>>;
  /** Any of these will do; the first that exists is the one that is set. */
  readonly primaryGroups: readonly string[];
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

function daysOf(reader: ParameterReader, name: string): number[] {
  reader.allMatching(name, /^-?\d+$/, 'a number of days');
  return reader.integers(name);
}

function primaryGroupsOf(reader: ParameterReader): string[] {
  const groups = reader.alternatives('gid');
  if (groups.some((group) => /^\d+$/.test(group) && wholeNumber(group) === undefined)) {
    throw reader.unexpected('gid', 'octal if it starts with 0');
  }
  return groups.map(accountOf);
}

function groupsOf(reader: ParameterReader): string[] | undefined {
  const expected = 'group names, one to an element, not numbers';
  const items = flatten(reader.resource.parameters.get('groups') ?? []);
  if (!items.every((item) => typeof item === 'string' || item instanceof Sensitive)) {
    throw reader.unexpected('groups', expected);
  }
  return reader.checked('groups', reader.texts('groups'), /^(?!\d+$)[^,]+$/, expected);
}

export function userSpecOf(resource: Resource, log: Log): UserSpec {
  const reader = new ParameterReader(resource);
  reader.warnOfUnused(OF_OTHER_SYSTEMS, 'useradd', log);
  const password = reader.alternatives('password');
  if (password.some((hash) => /[:\n]/.test(hash))) {
    throw reader.invalid('password', "Passwords cannot include ':' or a line break");
  }
  const acceptable = {
    home: reader.alternatives('home'),
    uid: reader.integers('uid'),
    comment: reader.alternatives('comment'),
    shell: reader.alternatives('shell'),
    password,
    password_min_age: daysOf(reader, 'password_min_age'),
    password_max_age: daysOf(reader, 'password_max_age'),
    password_warn_days: daysOf(reader, 'password_warn_days'),
    expiry: reader.strings('expiry', /^(absent|\d{4}-\d\d-\d\d)$/, "YYYY-MM-DD or 'absent'") ?? [],
  };
  return {
    name: reader.operand('name'),
    provider: reader.text('provider'),
    ensure: reader.impliedPresence([...Object.keys(acceptable), 'gid'], ['groups']),
    fields: Object.fromEntries(Object.entries(acceptable).map(([field, [first]]) => [field, first])),
    acceptable,
    primaryGroups: primaryGroupsOf(reader),
    groups: groupsOf(reader),
    onlyTheseGroups: reader.choice('membership', ['minimum', 'inclusive']) === 'inclusive',
    system: reader.flag('system') ?? false,
    allowDuplicate: reader.flag('allowdupe') ?? false,
    managesHome: reader.looseFlag('managehome') ?? false,
    localOnly: reader.flag('forcelocal') ?? false,
    purgedKeyFiles: purgedKeyFiles(reader),
  };
}
