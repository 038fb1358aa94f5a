/** What follows when no node of a stage is being judged any more. */
import type { Store } from '@bunraku/store';
import type { CheckResult } from './check.ts';
import { cover } from './kinds.ts';
import { hasTriedAll } from './notes.ts';
import type { Member, Step } from './step.ts';

export interface Surroundings {
  readonly store: Store;
  /** Undefined while the check of these nodes is still running. */
  readonly check: (nodes: readonly string[]) => CheckResult | undefined;
}

const kindsOf = ({ notes }: Member): readonly number[] => notes.kinds;

const triedKinds = (step: Step): Set<number> =>
  new Set(step.in('passed').flatMap((member) => (hasTriedAll(member.notes) ? kindsOf(member) : [])));

const hasKindOutside = (member: Member, tried: ReadonlySet<number>): boolean =>
  kindsOf(member).some((kind) => !tried.has(kind));

/** Collectors that passed before the latest exports came are judged again. Gives whether there are any. */
function recallCollectors(step: Step): boolean {
  const behind = step.in('passed').filter(({ notes }) => notes.isCollector && notes.exportersSeen < step.exporters);
  for (const member of behind) {
    step.put(member, 'moving');
    member.notes.runs = 0;
  }
  return behind.length > 0;
}

/** Waiting nodes with the kinds of change that no node has tried. */
function substitutesIn(step: Step): Member[] {
  const tried = triedKinds(step);
  const isNeeded = (member: Member): boolean => hasKindOutside(member, tried);
  const candidates = step.in('waiting').filter(isNeeded);
  candidates.sort((a, b) => Number(b.tracked.listens) - Number(a.tracked.listens));
  // If no node applies the change, one at a time would take days.
  const wanted = Math.floor(step.in('passed').filter(isNeeded).length / 2);
  const chosen = new Set(cover(candidates, kindsOf, tried));
  for (const candidate of candidates) if (chosen.size < wanted) chosen.add(candidate);
  return [...chosen];
}

/** A part that was applied nowhere goes live untried, as one does whose nodes were all down. The whole does not. */
function finish(step: Step): void {
  const [passed, tried] = [step.in('passed'), triedKinds(step)];
  if (passed.length > 0 && passed.every(({ notes }) => !hasTriedAll(notes) && notes.changingRuns === 0))
    return step.turnBack(`none of the changed nodes applied ${passed[0]!.notes.untried!.named}`);
  for (const member of passed) if (hasKindOutside(member, tried)) step.put(member, 'skipped');
  Object.assign(step, { state: 'done', isSettled: true });
}

export async function endStage(step: Step, { store, check }: Surroundings): Promise<void> {
  if (recallCollectors(step)) return;
  const passed = step.in('passed');
  const own = passed.filter(({ stage }) => stage === step.stage).map(({ name }) => name);
  const checked = own.length > 0 ? check(own) : { failure: undefined };
  if (!checked) return;
  if (checked.failure !== undefined) return step.turnBack(`the check of stage ${step.stage} ${checked.failure}`);

  const substitutes = substitutesIn(step);
  for (const member of substitutes) member.stage = step.stage;
  if (substitutes.length > 0) return;
  if (passed.length === 0 && step.in('skipped').length > 0)
    return step.turnBack('none of the changed nodes could try it');
  if (step.in('waiting').length > 0) {
    step.stage++;
    return;
  }

  const newcomers = step.stage > step.rollout.stages ? [] : await store.steering.newcomers(step.rollout);
  for (const node of newcomers) step.add(node, step.rollout.stages + 1);
  if (newcomers.length > 0) step.stage = step.rollout.stages + 1;
  else finish(step);
}
