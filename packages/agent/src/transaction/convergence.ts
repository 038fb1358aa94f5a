// One resource's turn: read and plan, journal the undo, change, then answer events.
import { messageOf } from '@bunraku/values';
import type { JournalWriter, Recorded } from '../journal/writer.ts';
import type { Change, Plan } from '../providers/provider.ts';
import { eventName, isHidden, reportedValue, shownValues, successMessage } from './changes.ts';
import { audit, isCorrective, readForAudit, rememberWanted } from './history.ts';
import type { Inventory } from './inventory.ts';
import { REDACTED, type RunResource } from './run-resource.ts';
import type { RunState } from './run-state.ts';
import type { TransactionSettings } from './settings.ts';
import type { Turn } from './turn.ts';

/** The turns that follow the current one without a break and have the same provider. */
export interface Neighbours {
  /** Whether or not they are free to run, and also beyond the start or end of a container. */
  upcoming(): Iterable<Turn>;
  /** Only while they could run now. */
  ready(): Promise<Turn[]>;
}

export const eventCount = (count: number): string => `${count} event${count === 1 ? '' : 's'}`;

export class Convergence {
  constructor(
    private readonly settings: TransactionSettings,
    private readonly inventory: Inventory,
    private readonly state: RunState,
    private readonly journal: JournalWriter,
  ) {}

  async converge(turn: Turn, neighbours: Neighbours): Promise<void> {
    const resource = turn.resource!;
    this.state.checked.set(resource.ref, Math.floor(Date.now() / 1000));
    try {
      const plan = turn.early?.plan ?? (await resource.provider.plan(resource.spec));
      const audited = resource.parameters.has('audit') ? await readForAudit(resource) : undefined;
      if (resource.noop) this.preview(turn, plan);
      else if (plan.changes.length > 0) await this.change(turn, plan, neighbours);
      if (audited) audit(this.state, turn, plan, audited);
      if (this.settings.trackCorrections) rememberWanted(this.state, turn, plan);
    } catch (error) {
      turn.fail(`Could not evaluate: ${this.explain(error)}`);
    }
    if (turn.failed) turn.sent = turn.sentReal = 0;
    else if (turn.sent > 0 && !resource.beingRemoved && resource.provider.refreshesItself?.(resource.spec)) {
      turn.receiveFrom(turn);
    }
    if (turn.received > 0 && resource.refreshable) await this.refresh(turn);
  }

  private preview(turn: Turn, plan: Plan): void {
    for (const change of plan.changes) {
      const [before, after] = shownValues(turn.resource!, change);
      this.report(turn, plan, change, 'noop', `current_value ${before}, should be ${after} (noop)`);
      turn.withheld = true;
    }
  }

  private async change(turn: Turn, plan: Plan, neighbours: Neighbours): Promise<void> {
    const resource = turn.resource!;
    const failure = (change: Change, reason: string): void => {
      const [before, after] = shownValues(resource, change);
      this.report(turn, plan, change, 'failure', `change from ${before} to ${after} failed: ${reason}`);
    };
    let recorded = turn.early?.recorded;
    if (turn.early && (await plan.isMoot?.())) return recorded && this.journal.finish(recorded, false);
    if (!turn.early) {
      const undo = await plan.undo();
      try {
        recorded = this.journal.begin(turn.step, resource, undo, () => this.pathsToCreate(neighbours));
      } catch (error) {
        return failure(plan.changes[0]!, `Could not journal its undo record: ${this.explain(error)}`);
      }
      if (resource.provider.applyTogether) await this.beginNeighbours(resource, plan, neighbours);
    }
    this.inventory.noteAttempt(resource.provider);
    try {
      for (const change of plan.changes) {
        try {
          await change.apply?.();
          this.report(turn, plan, change, 'success', successMessage(resource, change));
        } catch (error) {
          failure(change, this.explain(error));
        }
      }
      if (plan.flush && turn.events.some(({ status }) => status === 'success')) await plan.flush();
    } finally {
      if (recorded) this.journal.finish(recorded, turn.failed);
    }
  }

  private *pathsToCreate(neighbours: Neighbours): Iterable<string | undefined> {
    for (const { resource } of neighbours.upcoming()) {
      yield resource?.validated && !resource.noop ? resource.provider.creates?.(resource.spec) : undefined;
    }
  }

  /** Whatever goes wrong here is met again, and reported, at the neighbour's own turn. */
  private async beginNeighbours({ provider }: RunResource, first: Plan, neighbours: Neighbours): Promise<void> {
    const plans = [first];
    try {
      for (const turn of await neighbours.ready()) {
        const resource = turn.resource!;
        const plan = await provider.plan(resource.spec);
        if (plan.changes.length === 0) continue;
        turn.early = { plan, recorded: this.journal.begin(turn.step, resource, await plan.undo()) };
        plans.push(plan);
      }
      if (plans.length > 1) await provider.applyTogether!(plans);
    } catch (error) {
      this.inventory.log({ level: 'debug', message: `Changing resources one by one: ${messageOf(error)}` });
    }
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
      previous_value: hidden ? REDACTED : reportedValue(change.before),
      desired_value: hidden ? REDACTED : reportedValue(change.after),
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
      const undo = provider.refreshUndo?.(resource.spec);
      recorded = undo && this.journal.begin(turn.step, resource, [undo]);
      this.inventory.noteAttempt(provider);
      await provider.refresh!(resource.spec);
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
