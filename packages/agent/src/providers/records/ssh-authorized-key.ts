import fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';
import { localGroups, type User } from '../../system/accounts.ts';
import { userNamed } from '../../system/named-accounts.ts';
import { ParameterReader } from '../parameter-reader.ts';
import type { Provider, Resource } from '../provider.ts';
import { splitLines, withoutEnding } from '../text/lines.ts';
import { readTextFile, stampOf, undoOfEdit, writeTextFile } from '../text/text-file.ts';
import { listField, requiredField } from './flat-file.ts';
import { KEY_TYPES, keyTypeOf } from './key-types.ts';
import { recordProvider, type RecordSpec } from './record-provider.ts';
import type { Entry, Row } from './record-tables.ts';

interface KeySpec extends RecordSpec {
  readonly user: string | undefined;
  readonly target: string | undefined;
  readonly dropsPrivileges: boolean;
}

const UNNAMED = /^\/.*:unnamed-\d+$/s;
const WRITABLE_BY_OTHERS = 0o022;

function validate(resource: Resource): KeySpec {
  const reader = new ParameterReader(resource);
  const user = reader.text('user');
  const target = reader.text('target') === 'absent' ? undefined : reader.absolutePath('target');
  if (user === undefined && target === undefined) reader.missing("'user' or 'target'");
  const options = reader.strings('options', /^[-\w]+(="[^\r\n]*")?$/, `option or option="value", one to an element`);
  const key = reader.strings('key', /^\S*$/, 'a key without whitespace');
  return {
    name: reader.singleLine('name') ?? reader.missing('name'),
    ensure: reader.impliedPresence(['type', 'key', 'user', 'target'], ['options']),
    fields: {
      type: keyTypeOf(reader),
      key: key?.[0],
      // No `options` takes a key's restrictions away, but to Puppet an empty list is always in sync.
      options: options?.length === 0 ? undefined : (options?.filter((option) => option !== 'absent') ?? []),
    },
    acceptable: { key },
    user,
    target,
    dropsPrivileges: reader.flag('drop_privileges') ?? true,
  };
}

/** The layout is that of sshd(8): options, which may quote spaces, then type, key and comment. */
function parseKey(line: string): { fields: Entry['fields']; comment: string } | undefined {
  const text = line.trim();
  const first = /^(?:"(?:\\.|[^"\\])*"|[^\s"])+/.exec(text)?.[0] ?? '';
  const optionText = KEY_TYPES.includes(first) ? '' : first;
  const [, type = '', key, comment = ''] = /^\s*(\S+)\s+(\S+)\s*(.*)$/s.exec(text.slice(optionText.length)) ?? [];
  if (text.startsWith('#') || !KEY_TYPES.includes(type)) return undefined;
  return { fields: { type, key, options: optionText.match(/(?:"(?:\\.|[^"\\])*"|[^,"])+/g) ?? [] }, comment };
}

function parse(lines: readonly string[], target: string): Row[] {
  let unnamed = 0;
  return lines.map((line) => {
    const key = parseKey(line);
    return key ? { name: key.comment || `${target}:unnamed-${++unnamed}`, fields: key.fields } : line;
  });
}

function print(entry: Entry): string {
  const comment = UNNAMED.test(entry.name) ? '' : entry.name;
  const key = `${requiredField(entry, 'type')} ${requiredField(entry, 'key')}`;
  return `${listField(entry, 'options').join()} ${key} ${comment}`.trimStart();
}

/** The names under which the keys in a file are resources. */
export function keyNamesIn(file: string): string[] {
  const rows = parse(splitLines(readTextFile(file) ?? '').map(withoutEnding), file);
  return rows.flatMap((row) => (typeof row === 'string' ? [] : row.name));
}

/** `action` must be synchronous: the ids belong to the whole process. */
function asUser(user: User, action: () => void): void {
  if (process.geteuid!() !== 0 || user.uid === 0) return action();
  const [gid, groups] = [process.getegid!(), process.getgroups!()];
  const memberships = localGroups().filter(({ members }) => members.includes(user.name));
  try {
    process.setgroups!([user.gid, ...memberships.map((group) => group.gid)]);
    process.setegid!(user.gid);
    process.seteuid!(user.uid);
    action();
  } finally {
    process.seteuid!(0);
    process.setegid!(gid);
    process.setgroups!(groups);
  }
}

/** Writing with our own rights is safe only where no other user can swap a directory on the way. */
function checkTrusted(target: string): void {
  for (let folder = fs.realpathSync(path.dirname(target)); folder !== '/'; folder = path.dirname(folder)) {
    const { uid, mode } = fs.statSync(folder);
    if (uid !== process.geteuid!() || mode & WRITABLE_BY_OTHERS) {
      throw problem('untrusted-path', `drop_privileges is false, but other users can write to ${folder}`);
    }
  }
}

function write(target: string | undefined, text: string, spec: KeySpec): void {
  if (spec.user === undefined) throw problem('missing-parameter', 'Cannot write SSH authorized keys without user');
  const user = userNamed(spec.user);
  if (!user || target === undefined) throw problem('unknown-user', `User '${spec.user}' does not exist`);
  const save = (): void => {
    writeTextFile(target, text, { mode: 0o600 });
    fs.chmodSync(target, 0o600);
  };
  if (spec.dropsPrivileges) {
    return asUser(user, () => {
      if (!fs.existsSync(path.dirname(target))) fs.mkdirSync(path.dirname(target), 0o700);
      save();
    });
  }
  checkTrusted(target);
  save();
  fs.chownSync(target, user.uid, user.gid);
}

export const sshAuthorizedKeyProvider = (): Provider<KeySpec> =>
  recordProvider({
    providerName: 'parsed',
    validate,
    parse,
    print,
    stamp: stampOf,
    read: (target) => readTextFile(target) ?? '',
    write,
    targetOf: ({ target, user }) => {
      const home = target === undefined && user !== undefined ? userNamed(user)?.home : undefined;
      return home === undefined ? target : path.join(home, '.ssh/authorized_keys');
    },
    undo: (target) => (fs.existsSync(path.dirname(target)) ? [target] : [path.dirname(target), target]).map(undoOfEdit),
    // No `listedTargets`: there is no one file to list. A user's `purge_ssh_keys` does the purging.
  });
