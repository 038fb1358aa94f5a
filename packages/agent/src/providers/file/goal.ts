// What a file resource asks for, once its source has had its say.
import type fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';
import { findUser, groupId, userId } from '../../system/accounts.ts';
import { inspectPath } from '../../system/pinned-path.ts';
import type { Access } from '../../system/replace-file.ts';
import { formatMode, resolveMode } from './mode.ts';
import { findSource, withoutPassword, type FoundSource, type SourceSurroundings } from './sources.ts';
import type { FileSpec } from './spec.ts';

export type Goal = Pick<FileSpec, 'ensure' | 'targets' | 'owners' | 'groups' | 'modes'>;

type Ownership = Pick<fs.Stats, 'uid' | 'gid'>;

const SET_GID = 0o2000;

export async function firstSource(spec: FileSpec, surroundings: SourceSurroundings): Promise<FoundSource> {
  if (spec.found) return spec.found;
  if (spec.sources.length === 0) throw problem('missing-source', 'The list of sources is empty');
  for (const source of spec.sources) {
    const found = await findSource(source, spec, surroundings);
    if (found) return found;
  }
  throw problem(
    'missing-source',
    `Could not retrieve information from source(s) ${spec.sources.map(withoutPassword).join(', ')}`,
  );
}

export function goalWith(spec: FileSpec, source: FoundSource, exists: boolean): Goal {
  const { sourcePermissions } = spec;
  const copied = sourcePermissions === 'use' || (sourcePermissions === 'use_when_creating' && !exists);
  const access = copied ? source.access : undefined;
  const ownership = process.geteuid!() === 0 ? access : undefined;
  const or = (given: readonly string[], fallback: string | number | undefined): readonly string[] =>
    given.length > 0 || fallback === undefined ? given : [String(fallback)];
  return {
    ensure: spec.ensure === 'absent' ? 'absent' : source.type,
    targets: or([], source.type === 'link' ? source.destination : undefined),
    owners: or(spec.owners, ownership?.owner),
    groups: or(spec.groups, ownership?.group),
    modes: or(spec.modes, access && formatMode(access.mode)),
  };
}

function idOf(kind: 'user' | 'group', names: readonly string[], current: number | undefined): number | undefined {
  const ids = names.map((name) => {
    const id = kind === 'user' ? userId(name) : groupId(name);
    if (id === undefined) throw problem('unknown-account', `Could not find ${kind} ${name}`);
    return id;
  });
  return current !== undefined && ids.includes(current) ? current : ids[0];
}

/** Throws if the user is unknown. Only root can give a file away, so for others the owner is not managed. */
export function wantedUid({ owners }: Goal, current?: Ownership): number | undefined {
  const uid = idOf('user', owners, current?.uid);
  return process.geteuid!() === 0 ? uid : undefined;
}

export const wantedGid = ({ groups }: Goal, current?: Ownership): number | undefined =>
  idOf('group', groups, current?.gid);

export function wantedMode({ modes }: Goal, current: number, isDirectory: boolean): number | undefined {
  const candidates = modes.map((mode) => resolveMode(mode, current, isDirectory));
  return candidates.includes(current & 0o7777) ? current & 0o7777 : candidates[0];
}

/** Of several owners or groups, a new file keeps our own if that is among them. */
function newOwnership(goal: Goal): Access {
  const own = { uid: process.geteuid!(), gid: process.getegid!() };
  return { uid: wantedUid(goal, own), gid: wantedGid(goal, own) };
}

/** For a file's next version. What is not managed is kept from `old`, if there is one. */
export function fileAccess(goal: Goal, old: fs.Stats | undefined): Access {
  if (!old) return { ...newOwnership(goal), mode: wantedMode(goal, 0o644, false) ?? 0o644 };
  return {
    uid: wantedUid(goal, old) ?? (process.geteuid!() === 0 ? old.uid : undefined),
    gid: wantedGid(goal, old) ?? old.gid,
    mode: wantedMode(goal, old.mode, false) ?? old.mode & 0o7777,
  };
}

/** A symbolic mode starts from what a new directory gets, which includes its parent's set-gid bit. */
export function directoryAccess(goal: Goal, file: string): Access {
  const inherited = (inspectPath(path.dirname(file), true)?.mode ?? 0) & SET_GID;
  return { ...newOwnership(goal), mode: wantedMode(goal, 0o755 | inherited, true) };
}

/** Puppet makes a link as its owner where that user may write, so there it gets the owner's group. */
export function linkAccess(goal: Goal, file: string): Access {
  const { uid, gid } = newOwnership(goal);
  const owner = gid === undefined && uid !== undefined ? findUser(uid) : undefined;
  const parent = owner && inspectPath(path.dirname(file), true);
  if (!parent || parent.mode & SET_GID) return { uid, gid };
  const writeBit = parent.uid === uid ? 0o200 : parent.gid === owner.gid ? 0o020 : 0o002;
  return { uid, gid: parent.mode & writeBit ? owner.gid : undefined };
}
