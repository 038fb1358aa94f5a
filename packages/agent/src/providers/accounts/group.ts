import { runChecked } from '../../system/command.ts';
import { attributesOf, creation, removal } from '../changes.ts';
import { needsCommand } from '../needs-command.ts';
import { ParameterReader, type Presence } from '../parameter-reader.ts';
import type { Attributes, Change, Plan, Provider, ProviderContext, Resource } from '../provider.ts';
import { localGroups, type Group } from '../../system/accounts.ts';
import { groupNamed } from '../../system/named-accounts.ts';

interface GroupSpec {
  readonly name: string;
  readonly ensure: Presence;
  readonly gid: number | undefined;
  readonly members: readonly string[] | undefined;
  readonly onlyTheseMembers: boolean;
  readonly allowDuplicate: boolean;
  readonly system: boolean;
  readonly localOnly: boolean;
}

function validate(resource: Resource, { log }: ProviderContext): GroupSpec {
  const reader = new ParameterReader(resource);
  reader.warnOfUnused(['attributes', 'ia_load_module'], 'groupadd', log);
  return {
    name: reader.operand('name'),
    ensure: reader.presence([]) ?? 'present',
    gid: reader.integer('gid'),
    members: reader.texts('members')?.flatMap((names) => names.split(/\s*,\s*/).filter(Boolean)),
    onlyTheseMembers: reader.flag('auth_membership') ?? false,
    allowDuplicate: reader.flag('allowdupe') ?? false,
    system: reader.flag('system') ?? false,
    localOnly: reader.flag('forcelocal') ?? false,
  };
}

const stateOf = (group: Group | undefined): Attributes =>
  attributesOf(group ? { ensure: 'present', gid: group.gid, members: group.members } : { ensure: 'absent' });

function changesOf(spec: GroupSpec, group: Group | undefined): Change[] {
  const { name, gid, members } = spec;
  const run = (...argv: string[]): Promise<void> => runChecked([...argv, name]);
  const gidOptions = gid === undefined ? [] : ['-g', String(gid), ...(spec.allowDuplicate ? ['-o'] : [])];
  if (spec.ensure === 'absent') return group ? [removal(() => run('groupdel'))] : [];
  if (!group) {
    return [
      creation(async () => {
        await run('groupadd', ...gidOptions, ...(spec.system ? ['-r'] : []));
        if (members?.length) await run('gpasswd', '-M', members.join());
      }),
    ];
  }
  const changes: Change[] = [];
  if (gid !== undefined && gid !== group.gid) {
    changes.push({ property: 'gid', before: group.gid, after: gid, apply: () => run('groupmod', ...gidOptions) });
  }
  if (members) {
    const wanted = [...new Set([...(spec.onlyTheseMembers ? [] : group.members), ...members])];
    const [before, after] = [group.members.toSorted().join(), wanted.toSorted().join()];
    const apply = (): Promise<void> => run('gpasswd', '-M', wanted.join());
    if (before !== after) changes.push({ property: 'members', before, after, apply });
  }
  return changes;
}

function plan(spec: GroupSpec): Plan {
  const { name, ensure, gid, members, localOnly: forcelocal, allowDuplicate: allowdupe } = spec;
  const group = groupNamed(name, forcelocal);
  const before = attributesOf({
    name,
    forcelocal,
    allowdupe,
    ensure: group ? 'present' : 'absent',
    gid: group?.gid,
    members: ensure === 'absent' || members ? group?.members : undefined,
    auth_membership: true,
  });
  const after = attributesOf({ name, forcelocal, ensure, gid, members });
  return { changes: changesOf(spec, group), undo: () => [{ kind: 'resource', before, after }] };
}

export const groupProvider = (context: ProviderContext): Provider<GroupSpec> => ({
  naming: { provider: () => 'groupadd' },
  readiness: needsCommand('groupadd'),
  validate: (resource) => validate(resource, context),
  plan,
  survey: {
    read: ({ name, localOnly }) => stateOf(groupNamed(name, localOnly)),
    instances: () => localGroups().map((group) => ({ title: group.name, parameters: stateOf(group) })),
  },
});
