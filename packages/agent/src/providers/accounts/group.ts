import { attributesOf, creation, removal } from '../changes.ts';
import { whyMissing } from '../needs-command.ts';
import { ParameterReader, type Presence } from '../parameter-reader.ts';
import type { Attributes, Change, Plan, Provider, ProviderContext, Resource } from '../provider.ts';
import { localGroups, type Group } from '../../system/accounts.ts';
import { groupNamed } from '../../system/named-accounts.ts';
import { editsFiles, toolsOf, type GroupRequest } from './tools.ts';

interface GroupSpec extends GroupRequest {
  readonly provider: string | undefined;
  readonly ensure: Presence;
  /** Any of these will do. */
  readonly gids: readonly number[];
  readonly members: readonly string[] | undefined;
  readonly onlyTheseMembers: boolean;
  readonly localOnly: boolean;
}

function validate(resource: Resource, { log }: ProviderContext): GroupSpec {
  const reader = new ParameterReader(resource);
  reader.warnOfUnused(['attributes', 'ia_load_module'], 'groupadd', log);
  const gids = reader.integers('gid');
  return {
    name: reader.operand('name'),
    provider: reader.text('provider'),
    ensure: reader.presence() ?? 'present',
    gid: gids[0],
    gids,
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
  const tools = toolsOf(spec.provider);
  if (spec.ensure === 'absent') return group ? [removal(() => tools.deleteGroup(name))] : [];
  if (!group) {
    return [
      creation(async () => {
        await tools.addGroup(spec);
        if (members?.length) await tools.setMembers(name, members);
      }),
    ];
  }
  const changes: Change[] = [];
  if (gid !== undefined && !spec.gids.includes(group.gid)) {
    changes.push({ property: 'gid', before: group.gid, after: gid, apply: () => tools.renumberGroup(spec) });
  }
  if (members) {
    const wanted = [...new Set([...(spec.onlyTheseMembers ? [] : group.members), ...members])];
    const [before, after] = [group.members.toSorted().join(), wanted.toSorted().join()];
    const apply = (): Promise<void> => tools.setMembers(name, wanted);
    if (before !== after) changes.push({ property: 'members', before, after, apply });
  }
  return changes;
}

function plan(spec: GroupSpec): Plan {
  const { name, provider, ensure, members, localOnly: forcelocal, allowDuplicate: allowdupe } = spec;
  const group = groupNamed(name, forcelocal);
  const before = attributesOf({
    name,
    provider,
    forcelocal,
    allowdupe,
    ensure: group ? 'present' : 'absent',
    gid: group?.gid,
    members: ensure === 'absent' || members ? group?.members : undefined,
    auth_membership: true,
  });
  const after = attributesOf({ name, forcelocal, ensure, gid: spec.gids, members });
  return { changes: changesOf(spec, group), undo: () => [{ kind: 'resource', before, after }] };
}

export const groupProvider = (context: ProviderContext): Provider<GroupSpec> => ({
  naming: { provider: ({ provider }) => (editsFiles(provider) ? 'files' : 'groupadd') },
  readiness: { unsuitable: ({ provider }) => (editsFiles(provider) ? undefined : whyMissing('groupadd')) },
  validate: (resource) => validate(resource, context),
  plan,
  survey: {
    read: ({ name, localOnly }) => stateOf(groupNamed(name, localOnly)),
    instances: () => localGroups().map((group) => ({ title: group.name, parameters: stateOf(group) })),
  },
});
