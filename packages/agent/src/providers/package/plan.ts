import { hasWildcards } from '@bunraku/host';
import { problem, type Log } from '@bunraku/values';
import { attributesOf } from '../changes.ts';
import { IN_SYNC, type Attributes, type Change, type Plan, type Undo } from '../provider.ts';
import type { Installation, PackageManager, PackageSpec, PackageState } from './manager.ts';
import { isRange, satisfies } from './versions.ts';

export interface PackagePlan extends Plan {
  /** Present when the package is new and could be installed in one call with others. */
  readonly joinable?: Installation;
  /** Tried just before this package's own installation, which does nothing if that has done the work. */
  jointAttempt?: () => Promise<void>;
  isMoot?: Plan['isMoot'];
}

const KEYWORDS = ['present', 'absent', 'purged', 'latest'];

export function ensureOf({ versions, leftovers }: PackageState, { purges }: PackageManager): string {
  return versions.length > 0 ? versions.join('; ') : leftovers || !purges ? 'absent' : 'purged';
}

function holds(wanted: string, spec: PackageSpec, { versions, leftovers }: PackageState): boolean {
  if (wanted === 'present') return versions.length > 0;
  if (wanted === 'absent') return versions.length === 0;
  if (wanted === 'purged') return versions.length === 0 && !leftovers;
  if (versions.length > 1 && !spec.installOnly && !spec.manager.nameOfVersion) return false;
  return versions.some((version) => satisfies(version, wanted, spec.manager.compare));
}

async function bestInRange(spec: PackageSpec, range: string): Promise<string> {
  const { compare } = spec.manager;
  const offered = (await spec.manager.available(spec)).filter((version) => satisfies(version, range, compare));
  const best = offered.toSorted(compare).at(-1);
  if (best === undefined)
    throw problem('no-candidate', `No available version of ${spec.name} is in the range ${range}`);
  return best;
}

/** `goal` is `present`, a version or a range; for `latest` it is the version that was found. */
async function install(spec: PackageSpec, goal: string, log: Log): Promise<void> {
  const { manager, mark, ensure } = spec;
  const current = await manager.query(spec);
  if (!holds(goal, spec, current)) {
    const pinned = !KEYWORDS.includes(ensure[0]!);
    const version = !pinned ? undefined : isRange(goal) ? await bestInRange(spec, goal) : goal;
    if (current.held) await manager.hold?.(current.name, false);
    try {
      await manager.install({ spec, current, version });
    } catch (error) {
      if (current.held) await manager.hold?.(current.name, true);
      throw error;
    }
  }
  const result = await manager.query(spec);
  if ((mark === 'hold') !== result.held) await manager.hold?.(result.name, mark === 'hold');
  if (goal === 'present' && result.versions.length === 0) {
    // Not a failure: Puppet accepts it, and sites rely on that for virtual packages and groups.
    const message = `${manager.command} succeeded, but no package named ${spec.name} is installed, so every run will try again`;
    log({ level: 'warning', message });
  }
  if (manager.takesRevisions && spec.source !== undefined) return;
  if (goal !== 'present' && !holds(goal, spec, result) && !(ensure[0] === 'latest' && result.versions.includes(goal))) {
    throw problem('wrong-version', `Failed to update to version ${goal}, got ${ensureOf(result, manager)} instead`);
  }
}

const declaration = ({ access, manager }: PackageSpec, name: string, ensure: string, mark?: string): Attributes =>
  new Map([...access, ...attributesOf({ name, provider: manager.name, ensure, mark })]);

/** Each version that comes or goes has a record of its own, so that the others are left alone. */
async function undoSideBySide(spec: PackageSpec, { name, versions }: PackageState, goal: string): Promise<Undo[]> {
  const states = (version: string): [Attributes, Attributes] => [
    declaration(spec, name, version),
    declaration(spec, spec.manager.nameOfVersion!(name, version), 'absent'),
  ];
  if (goal === 'absent' || goal === 'purged')
    return versions.map(states).map(([before, after]) => ({ kind: 'resource', before, after }));
  const [after, before] = states(isRange(goal) ? await bestInRange(spec, goal) : goal);
  return [{ kind: 'resource', before, after }];
}

function undoOf(spec: PackageSpec, current: PackageState, goal: string): Undo[] {
  const { manager, installOnly } = spec;
  const wasInstalled = current.versions.length > 0;
  const lost: Undo[] = [];
  if (goal === 'purged' && manager.hold)
    lost.push({ kind: 'irreversible', reason: 'its configuration files were purged' });
  if (goal === 'purged' && !wasInstalled) return lost;
  if (hasWildcards(spec.name)) return [{ kind: 'irreversible', reason: 'its name stands for several packages' }];
  if (wasInstalled && !manager.hasRepositories) {
    return [
      ...lost,
      { kind: 'irreversible', reason: `no package file of version ${ensureOf(current, manager)} is known` },
    ];
  }
  if (wasInstalled && installOnly) return [{ kind: 'irreversible', reason: 'it has several versions side by side' }];
  const mark = wasInstalled && manager.hold ? (current.held ? 'hold' : 'none') : undefined;
  // With dnf, `purged` would also remove whatever has come to depend on the package.
  const before = wasInstalled || manager.hold ? (current.versions.at(-1) ?? ensureOf(current, manager)) : 'absent';
  const after = manager.takesRevisions && spec.source !== undefined && goal !== 'absent' ? 'present' : goal;
  return [
    ...lost,
    {
      kind: 'resource',
      before: declaration(spec, current.name, before, mark),
      after: declaration(spec, current.name, after),
    },
  ];
}

function planMark({ manager, mark }: PackageSpec, { name, held }: PackageState): Plan {
  if (mark === undefined || !manager.hold || held === (mark === 'hold')) return IN_SYNC;
  const before = held ? 'hold' : 'none';
  const declare = (value: string): Attributes => attributesOf({ name, provider: manager.name, mark: value });
  return {
    changes: [{ property: 'mark', before, after: mark, apply: () => manager.hold?.(name, !held) }],
    undo: () => [{ kind: 'resource', before: declare(before), after: declare(mark) }],
  };
}

export async function planPackage(spec: PackageSpec, log: Log): Promise<PackagePlan> {
  const { manager, ensure } = spec;
  const current = await manager.query(spec);
  const isNew = current.versions.length === 0;
  const latest = ensure.includes('latest') && !isNew ? await manager.latest(spec, current) : undefined;
  const met = (wanted: string): boolean =>
    wanted === 'latest' ? latest !== undefined && current.versions.includes(latest) : holds(wanted, spec, current);
  const [first] = ensure;
  if (first === undefined || ensure.some(met)) return isNew ? IN_SYNC : planMark(spec, current);

  const goal = first === 'latest' ? (latest ?? 'present') : first;
  const undo: Plan['undo'] = () => (manager.nameOfVersion && !isNew ? undoSideBySide : undoOf)(spec, current, goal);
  const change = { property: 'ensure', before: ensureOf(current, manager), after: goal };
  if (goal === 'absent' || goal === 'purged') {
    const [message, event] = goal === 'purged' ? ['purged', 'package_purged'] : ['removed', 'package_removed'];
    const apply = async (): Promise<void> => {
      // A neighbour that was planned with this one may have taken it along.
      if (!holds(goal, spec, await manager.query(spec))) await manager.remove(spec, current, goal === 'purged');
    };
    return { changes: [{ ...change, message, event, apply }], undo };
  }
  const installation: Change = {
    ...change,
    message: isNew ? 'created' : undefined,
    event: isNew ? 'package_installed' : 'package_changed',
    apply: async () => {
      await plan.jointAttempt?.();
      await install(spec, goal, log);
    },
  };
  const needsOwnCall = !manager.joins || spec.responseFile !== undefined || current.held || isRange(goal);
  const joinable = { spec, current, version: goal === 'present' ? undefined : goal };
  const plan: PackagePlan = {
    changes: [installation],
    undo,
    ...(isNew && !needsOwnCall && { joinable }),
  };
  return plan;
}
