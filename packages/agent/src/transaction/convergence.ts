// One resource's turn: read and plan, journal the undo, change, then answer events.
import { messageOf, problem } from '@bunraku/values';
import type { JournalWriter, Recorded } from '../journal/writer.ts';
import { changesOf, type Change, type Plan } from '../providers/provider.ts';
import type { Batcher } from './batching.ts';
import { eventName, isHidden, reportedValue, shownValues, successMessage } from './changes.ts';
import { audit, isCorrective, readForAudit, rememberWanted } from './history.ts';
import type { Inventory } from './inventory.ts';
import { REDACTED } from './run-resource.ts';
import type { RunState } from './run-state.ts';
import type { TransactionSettings } from './settings.ts';
import type { Turn } from './turn.ts';

export const eventCount = (count: number): string => `${count} event${count === 1 ? '' : 's'}`;

export class Convergence {
  constructor(
    private readonly settings: TransactionSettings,
    private readonly inventory: Inventory,
    private readonly state: RunState,
    private readonly journal: JournalWriter,
    private readonly batcher: Batcher,
  ) {}

  async converge(turn: Turn): Promise<void> {
    const resource = turn.resource!;
    this.inventory.journalAside = async (other, plan) => {
      const recorded = await this.journal.begin(turn.step, other, await plan.undo(), { isIncidental: true });
      return (failed) => recorded && this.journal.finish(recorded, failed);
    };
    this.state.checked.set(resource.ref, Math.floor(Date.now() / 1000));
    try {
      const plan = turn.early?.plan ?? (await resource.provider.plan(resource.spec));
      const audited = resource.parameters.has('audit') ? await readForAudit(resource) : undefined;
      if (plan.changes.length > 0) await (resource.isPreviewed ? this.preview(turn, plan) : this.change(turn, plan));
      if (audited) audit(this.state, turn, audited);
      if (this.settings.trackCorrections) rememberWanted(this.state, turn, plan);
    } catch (error) {
      turn.fail(`Could not evaluate: ${this.explain(error)}`);
    }
    if (turn.failed) turn.sent = turn.sentReal = 0;
    else if (turn.sent > 0 && !resource.beingRemoved && resource.provider.refresh?.onOwnChange?.(resource.spec)) {
      turn.receiveFrom(turn);
    }
    if (turn.received > 0 && resource.refreshable) await this.refresh(turn);
  }

  private async preview(turn: Turn, plan: Plan): Promise<void> {
    const reason = turn.resource!.origin.held ? 'held' : 'noop';
    for await (const change of changesOf(plan)) {
      if (change.failure !== undefined) {
        this.reportFailure(turn, plan, change, change.failure);
        continue;
      }
      const [before, after] = shownValues(turn.resource!, change);
      this.report(turn, plan, change, 'noop', `current_value ${before}, should be ${after} (${reason})`);
      turn.withheld = true;
    }
  }

  private async change(turn: Turn, plan: Plan): Promise<void> {
    const resource = turn.resource!;
    const failure = (change: Change, reason: string): void => this.reportFailure(turn, plan, change, reason);
    let recorded = turn.early?.recorded;
    if (turn.early && (await plan.isMoot?.())) return recorded && this.journal.finish(recorded, false);
    if (!turn.early) {
      const undo = await plan.undo();
      try {
        recorded = await this.journal.begin(turn.step, resource, undo, { upcoming: () => this.batcher.creations() });
      } catch (error) {
        return failure(plan.changes[0]!, `Could not journal its undo record: ${this.explain(error)}`);
      }
      const { batching } = resource.provider;
      if (batching?.applyTogether) await this.batcher.beginNeighbours(plan);
      await batching?.prepare?.(resource.spec, this.batcher.specs());
    }
    this.inventory.noteAttempt(resource.provider);
    let succeeded = false;
    try {
      for await (const change of changesOf(plan)) {
        try {
          if (change.failure !== undefined) throw problem('not-comparable', change.failure);
          await change.apply?.();
          this.report(turn, plan, change, 'success', successMessage(resource, change));
        } catch (error) {
          failure(change, this.explain(error));
        }
      }
      if (plan.flush && turn.events.some(({ status }) => status === 'success')) await plan.flush();
      succeeded = !turn.failed;
    } finally {
      if (recorded) this.journal.finish(recorded, !succeeded);
    }
  }

  private reportFailure(turn: Turn, plan: Plan, change: Change, reason: string): void {
    const [before, after] = shownValues(turn.resource!, change);
    this.report(turn, plan, change, 'failure', `change from ${before} to ${after} failed: ${reason}`);
  }

  private report(turn: Turn, plan: Plan, change: Change, status: 'success' | 'failure' | 'noop', text: string): void {
    const resource = turn.resource!;
    const hidden = isHidden(resource, change);
    const corrective = this.settings.trackCorrections && isCorrective(this.state, resource, plan, change);
    const message = resource.scrub(corrective ? `${text} (corrective)` : text);
    resource.log(status === 'failure' ? 'err' : resource.loglevel, message, change.property);
    turn.record({
      name: eventName(resource, change),
      status,
      message,
      property: change.property,
      previous_value: hidden ? REDACTED : reportedValue(change.reported?.[0] ?? change.before),
      desired_value: hidden ? REDACTED : reportedValue(change.reported?.[1] ?? change.after),
      redacted: hidden || null,
      corrective_change: corrective,
    });
    turn.send(status !== 'noop');
    if (change.cancelsRefresh && status !== 'failure') turn.received = turn.receivedReal = 0;
  }

  private async refresh(turn: Turn): Promise<void> {
    const resource = turn.resource!;
    const { provider } = resource;
    if (turn.receivedReal === 0 || resource.noop) {
      resource.log('notice', `Would have triggered 'refresh' from ${eventCount(turn.received)}`);
      return turn.send(false);
    }
    let recorded: Recorded | undefined;
    try {
      const undo = provider.refresh!.undo?.(resource.spec);
      recorded = undo && (await this.journal.begin(turn.step, resource, [undo], { isIncidental: true }));
      this.inventory.noteAttempt(provider);
      await provider.refresh!.run(resource.spec);
      const message = `Triggered 'refresh' from ${eventCount(turn.received)}`;
      resource.log('notice', message);
      turn.record({ name: 'refresh', status: 'success', message });
      turn.restarted = true;
      turn.send(true);
    } catch (error) {
      turn.fail(`Failed to call refresh: ${this.explain(error)}`);
      turn.failedToRestart = true;
    }
    if (recorded) this.journal.finish(recorded, turn.failed);
  }

  private explain(error: unknown): string {
    return this.settings.trace && error instanceof Error && error.stack ? error.stack : messageOf(error);
  }
}
