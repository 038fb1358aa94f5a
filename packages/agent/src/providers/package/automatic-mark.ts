// apt forgets that a package came as a dependency when it is upgraded, held or removed. A rollback reminds it.
import type { Plan, Undo } from '../provider.ts';
import type { PackageSpec } from './manager.ts';

/** A parameter that only the journal gives. */
export const WAS_AUTOMATIC = 'was_automatic';

/** Amends the plan itself, since its neighbours know it by identity. */
export function keepAutomaticMark<Amended extends Plan>(plan: Amended, spec: PackageSpec): Amended {
  const { automatic } = spec.manager;
  if (!automatic || plan.changes.length === 0) return plan;
  if (spec.wasAutomatic) return Object.assign(plan, { flush: () => automatic.mark(spec.name) });
  const withMark = async (record: Undo): Promise<Undo> => {
    if (record.kind !== 'resource' || ['absent', 'purged'].includes(record.before.get('ensure') as string))
      return record;
    if (!(await automatic.isMarked(record.before.get('name') as string))) return record;
    return { ...record, before: new Map(record.before).set(WAS_AUTOMATIC, true) };
  };
  const undo = plan.undo.bind(plan);
  return Object.assign(plan, { undo: async () => Promise.all((await undo()).map(withMark)) });
}
