// Installs new packages that follow each other in one call of their manager.
import { messageOf, type Log } from '@bunraku/values';
import type { Installation } from './manager.ts';
import type { PackagePlan } from './plan.ts';

type Joinable = PackagePlan & { readonly joinable: Installation };

const callOf = ({ joinable: { spec } }: Joinable): string =>
  JSON.stringify([
    spec.manager.name,
    spec.installOptions,
    spec.environment,
    spec.keepsConfiguration,
    spec.allowsCdrom,
    spec.allowsVirtual,
    spec.installOnly,
  ]);

/** The runs of plans that agree on their options. */
function runsOf(plans: readonly PackagePlan[]): Joinable[][] {
  const runs: Joinable[][] = [[]];
  for (const plan of plans) {
    const last = runs.at(-1)!;
    if (!plan.joinable) runs.push([]);
    else if (last[0] && callOf(last[0]) === callOf(plan as Joinable)) last.push(plan as Joinable);
    else runs.push([plan as Joinable]);
  }
  return runs.filter((run) => run.length > 1);
}

/** Each run is installed when the turn of its first comes. */
export function joinNeighbours(plans: readonly PackagePlan[], log: Log): void {
  for (const run of runsOf(plans)) {
    const installations = run.map(({ joinable }) => joinable) as [Installation, ...Installation[]];
    const { manager } = installations[0].spec;
    run[0]!.jointAttempt = () =>
      manager.install(...installations).catch((error: unknown) => {
        log({ level: 'info', message: `Installing packages one by one, as one call failed: ${messageOf(error)}` });
      });
    for (const [at, plan] of run.entries()) {
      const { spec, version } = plan.joinable;
      if (version !== undefined || spec.mark === 'hold' || spec.source !== undefined) continue;
      // One by one, an earlier package would have brought it along, and it would have had no event.
      plan.isMoot = async () => {
        const earlier = installations.slice(0, at).map(({ current }) => current.name);
        return (await manager.requiredBy?.(earlier))?.has(spec.name) ?? false;
      };
    }
  }
}
