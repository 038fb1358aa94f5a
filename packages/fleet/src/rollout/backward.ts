/** A rollout on its way back. No node is served the new version any more. */
import type { Leftover, RollbackResult } from '@bunraku/catalog';
import type { Store } from '@bunraku/store';
import { isOutage } from './evidence.ts';
import { TIDIED } from './kinds.ts';
import type { Member, Step } from './step.ts';

const MAX_ATTEMPTS = 3;

const wholeRun = (reason: string): Leftover => ({ resource: 'A run', outcome: 'failed', reason });

/** Exports go back at once, whether or not the node is up, so that no other collects them any longer. */
async function begin(step: Step, member: Member, store: Store): Promise<void> {
  const { isReached, isGiven, isActive, listens } = member.tracked;
  if (!isReached && member.hasNewCode && listens) return step.put(member, 'restoring');
  if (!isReached) return member.state === 'unchanged' ? undefined : step.put(member, 'untouched');
  for (const { transaction } of isGiven && isActive ? await store.steering.runs(step.rollout.id, member.name) : []) {
    if (transaction !== null) await store.nodes.restoreExports(member.name, transaction);
  }
  const detail = isGiven ? member.detail : 'it collected from a node that had the new version';
  step.put(member, listens ? 'undoing' : 'left-to-catalog', detail);
}

function leftoversOf({ notes }: Member, results: readonly RollbackResult[]): Leftover[] {
  const left = new Map(results.flatMap((result) => result.left).map((each) => [JSON.stringify(each), each]));
  const tidied = notes.tidied.map((resource): Leftover => ({ resource, outcome: 'irreversible', reason: TIDIED }));
  return [
    ...left.values(),
    ...tidied,
    ...(results.length < notes.changingRuns ? [wholeRun('its journal was not kept')] : []),
  ];
}

function followUndoing(step: Step, member: Member): void {
  const { isGiven, isActive, codeId } = member.tracked;
  const { from, to } = step.rollout;
  const outcome = step.takeOutcome(member);
  if (outcome?.kind === 'rolled-back') {
    member.leftovers = leftoversOf(member, outcome.results);
    // A service that would not start, or a busy package manager, may do better at another try.
    const isFinal = member.leftovers.every((left) => left.outcome !== 'failed') || member.notes.orders >= MAX_ATTEMPTS;
    if (isFinal) step.put(member, 'restoring');
  } else if (outcome?.kind === 'error' && member.notes.orders >= MAX_ATTEMPTS) {
    member.leftovers = [wholeRun(outcome.reason)];
    step.put(member, 'restoring');
  } else if (!isActive || (isGiven && codeId !== null && codeId !== from && codeId !== to)) {
    // It has gone, or gone on to a later version, whose work a rollback would undo.
    step.put(member, 'left-to-catalog');
  } else if (member.tracked.disabled !== null || step.isSilent(member)) {
    member.state = 'awaited';
  }
}

/** That run puts back what a journal does not hold: plugins, the cached catalog, and what was collected. */
function followRestoring(step: Step, member: Member): void {
  const outcome = step.takeOutcome(member);
  const isSpoilt = outcome?.kind === 'ran' && outcome.errors.some(isOutage) && member.notes.orders < MAX_ATTEMPTS;
  if ((outcome && !isSpoilt) || step.isSilent(member) || !member.tracked.isActive) step.put(member, 'rolled-back');
}

export async function stepBackward(step: Step, store: Store): Promise<void> {
  const ahead = step.in('unchanged', 'waiting', 'preparing', 'moving', 'passed', 'skipped');
  for (const member of ahead) await begin(step, member, store);
  for (const member of step.in('undoing', 'awaited')) followUndoing(step, member);
  for (const member of step.in('restoring')) followRestoring(step, member);

  for (const member of step.in('undoing', 'awaited')) {
    if (member.order || member.tracked.disabled !== null) continue;
    const runs = await store.steering.runs(step.rollout.id, member.name);
    step.order(
      member,
      'rollback',
      runs.flatMap(({ catalog }) => catalog ?? []),
    );
  }
  if (step.in('undoing').length > 0) return;
  const restoring = step.in('restoring');
  for (const member of restoring) if (!member.order) step.order(member, 'run');
  if (restoring.length > 0) return;
  step.state = 'turned-back';
  step.isSettled = step.in('awaited').length === 0;
}
