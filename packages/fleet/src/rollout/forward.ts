/** A rollout on its way ahead. */
import type { Store } from '@bunraku/store';
import { evidenceOf } from './evidence.ts';
import { judge, type Verdict } from './judge.ts';
import { hasTriedAll } from './notes.ts';
import { endStage, type Surroundings } from './stage-end.ts';
import type { Member, Step } from './step.ts';

/** A second is needed only if the first changed something, to tell what it mended from what changes at every run. */
const MAX_PREPARING_RUNS = 2;
/** Enough for the longest trial, and two runs that an outage spoils. */
const MAX_MOVING_RUNS = 6;
/** A node that has the new version may be restarting because of it, and gets so many times as long to answer. */
const RESTART_PATIENCE = 10;

function conclude(step: Step, member: Member, verdict: Verdict): void {
  const { notes } = member;
  if (verdict.is === 'passed') {
    notes.exportersSeen = step.exporters;
    return step.put(member, 'passed', hasTriedAll(notes) ? null : `it did not apply ${notes.untried!.named}`);
  }
  if (verdict.is === 'skipped') return step.put(member, 'skipped', verdict.why);
  member.detail = verdict.why;
  step.turnBack(`${member.name}: ${verdict.why}`);
}

/** Nodes that have passed are read too, since a failure may take its time. So are those that an export has reached early. */
async function readReports(step: Step, { steering }: Store): Promise<void> {
  const { rollout } = step;
  const reached = step.in('waiting').filter(({ tracked }) => tracked.isReached);
  for (const member of [...step.in('preparing', 'moving', 'passed'), ...reached]) {
    const { name, tracked, notes } = member;
    const lastOld = notes.movedAfter ?? tracked.latestReport;
    notes.read ??= ((await steering.lastOrdinaryReport(rollout, name, lastOld)) ?? 1) - 1;
    if (tracked.latestReport <= notes.read) continue;
    for (const report of await steering.reports(rollout, name, notes.read, tracked.latestReport)) {
      const verdict = judge(rollout, { ...tracked, state: member.state }, notes, evidenceOf(report));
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
  const { listens, seenAt } = member.tracked;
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
