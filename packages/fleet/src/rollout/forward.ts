/** A rollout on its way ahead. */
import type { Store } from '@bunraku/store';
import type { CheckResult } from './check.ts';
import { evidenceOf } from './evidence.ts';
import { judge, type Verdict } from './judge.ts';
import { cover } from './kinds.ts';
import type { Member, Step } from './step.ts';

/** A second is needed only if the first changed something, to tell what it mended from what changes at every run. */
const MAX_PREPARING_RUNS = 2;
/** Enough for the longest trial, and two runs that an outage spoils. */
const MAX_MOVING_RUNS = 6;
/** A node that has the new version may be restarting because of it, and gets so many times as long to answer. */
const RESTART_PATIENCE = 10;

export interface Surroundings {
  readonly store: Store;
  /** Undefined while the check of these nodes is still running. */
  readonly check: (nodes: readonly string[]) => CheckResult | undefined;
}

function turnBack(step: Step, reason: string): void {
  if (step.state !== 'turning-back') Object.assign(step, { state: 'turning-back', reason });
}

function conclude(step: Step, member: Member, verdict: Verdict): void {
  if (verdict.is === 'passed') return step.put(member, 'passed');
  if (verdict.is === 'skipped') return step.put(member, 'skipped', verdict.why);
  member.detail = verdict.why;
  turnBack(step, `${member.name}: ${verdict.why}`);
}

/** Nodes that have passed are read too, since a failure may take its time. */
async function readReports(step: Step, store: Store): Promise<void> {
  for (const member of step.in('preparing', 'moving', 'passed')) {
    const { tracked, notes } = member;
    if (tracked.latestReport <= notes.read) continue;
    for (const report of await store.steering.reports(member.name, notes.read, tracked.latestReport)) {
      const verdict = judge(step.rollout, { ...tracked, state: member.state }, notes, evidenceOf(report));
      if (verdict) conclude(step, member, verdict);
      if (verdict && verdict.is !== 'passed') break;
    }
    Object.assign(notes, { read: tracked.latestReport, since: step.clock.now });
  }
}

function beginMoving(step: Step, member: Member): void {
  step.put(member, 'moving');
  member.notes.movedAfter = member.tracked.latestReport;
}

function enter(step: Step, member: Member): void {
  const { listens, latestReport, seenAt } = member.tracked;
  member.notes.read = Math.max(0, latestReport - 1);
  if (listens) step.put(member, 'preparing');
  else if (step.clock.now - seenAt > step.rollout.rules.staleSeconds * 1000) step.put(member, 'skipped', 'it is stale');
  else beginMoving(step, member);
}

/** What keeps it from giving a verdict, if anything does. Silence after the new version is the worst of failures. */
function hindrance(step: Step, member: Member): Verdict | undefined {
  const { isActive, listens, disabled } = member.tracked;
  const { answerSeconds, staleSeconds } = step.rollout.rules;
  const { now, attentiveSince } = step.clock;
  if (!isActive) return { is: 'skipped', why: 'it was deactivated' };
  if (disabled !== null && !member.order?.isTaken) return { is: 'skipped', why: `it is disabled: ${disabled}` };
  const isSilent = listens
    ? step.isSilent(member, answerSeconds * (member.hasNewCode ? RESTART_PATIENCE : 1))
    : now - Math.max(member.notes.since, attentiveSince) > staleSeconds * 1000;
  if (!isSilent) return undefined;
  return member.hasNewCode
    ? { is: 'failed', why: 'it fell silent once it had the new version' }
    : { is: 'skipped', why: 'it did not answer' };
}

function follow(step: Step, member: Member): void {
  const { notes, tracked } = member;
  const verdict = hindrance(step, member);
  if (verdict) return conclude(step, member, verdict);
  const outcome = step.takeOutcome(member);
  if (outcome?.kind === 'disabled') return step.put(member, 'skipped', `it is disabled: ${outcome.reason}`);
  if (outcome?.kind === 'ran' && outcome.noop) return step.put(member, 'skipped', 'it runs as noop');
  if (outcome?.kind === 'error') notes.trouble = outcome.reason;
  if (member.state === 'preparing') {
    const isSteady = outcome?.kind === 'ran' && !outcome.lacksCatalog && outcome.changed + outcome.failed === 0;
    if (isSteady || notes.orders >= MAX_PREPARING_RUNS || !tracked.listens) beginMoving(step, member);
  } else if (notes.orders >= MAX_MOVING_RUNS) {
    const why = notes.trouble ?? 'its reports do not arrive';
    conclude(step, member, { is: member.hasNewCode ? 'failed' : 'skipped', why });
  }
}

/** In waves, so that one limit holds for all, and a second run sees what the whole stage exports. */
function orderRuns(step: Step, active: readonly Member[]): void {
  const listening = active.filter(({ tracked }) => tracked.listens);
  if (listening.some(({ order }) => order)) return;
  for (const member of listening) step.order(member, 'run');
}

async function endStage(step: Step, { store, check }: Surroundings): Promise<void> {
  const [waiting, passed] = [step.in('waiting'), step.in('passed')];
  const kindsOf = ({ notes }: Member): readonly number[] => notes.kinds;
  const byReadiness = waiting.toSorted((a, b) => Number(b.tracked.listens) - Number(a.tracked.listens));
  const substitutes = cover(byReadiness, kindsOf, passed.flatMap(kindsOf));
  for (const member of substitutes) member.stage = step.stage;
  if (substitutes.length > 0) return;

  const own = passed.filter(({ stage }) => stage === step.stage).map(({ name }) => name);
  const checked = own.length > 0 ? check(own) : { failure: undefined };
  if (!checked) return;
  if (checked.failure !== undefined) return turnBack(step, `the check of stage ${step.stage} ${checked.failure}`);
  if (passed.length === 0 && step.in('skipped').length > 0)
    return turnBack(step, 'none of the changed nodes could try it');
  if (waiting.length > 0) {
    step.stage++;
    return;
  }

  const newcomers = step.stage > step.rollout.stages ? [] : await store.steering.newcomers(step.rollout);
  for (const node of newcomers) step.add(node, step.rollout.stages + 1);
  if (newcomers.length > 0) step.stage = step.rollout.stages + 1;
  else Object.assign(step, { state: 'done', isSettled: true });
}

/** While it is paused, reports are still judged, and nothing else is done. */
export async function stepForward(step: Step, surroundings: Surroundings): Promise<void> {
  await readReports(step, surroundings.store);
  if (step.state !== 'running') return;
  for (const member of step.in('waiting')) if (member.stage! <= step.stage) enter(step, member);
  for (const member of step.in('preparing', 'moving')) follow(step, member);
  if (step.state !== 'running') return;
  const active = step.in('preparing', 'moving');
  if (active.length > 0) orderRuns(step, active);
  else await endStage(step, surroundings);
}
