import { messageOf, problem } from '@bunraku/values';
import { decodeAttributes, type ResourceUndo, type Standing, type StoredResource } from '../journal/format.ts';
import { changesOf, type Change, type Plan } from '../providers/provider.ts';
import { withFilesBack } from '../providers/ruby/undo-record.ts';
import { declare } from '../transaction/declare.ts';
import { hasDeferred } from '../transaction/deferred.ts';
import type { Inventory } from '../transaction/inventory.ts';
import type { RunResource } from '../transaction/run-resource.ts';
import type { Overwritten } from './overwritten.ts';
import type { Outcome, Tally } from './tally.ts';

/** A provider's error may quote a command line, and goes into the log and the report. */
async function discreetly<T>(resource: RunResource, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw problem('not-restorable', resource.scrub(messageOf(error)));
  }
}

const planFor = (resource: RunResource): Promise<Plan> =>
  discreetly(resource, async () => {
    const { provider, spec } = resource;
    const unsuitable = await provider.readiness?.unsuitable?.(spec);
    if (unsuitable) throw problem('unsuitable-provider', unsuitable);
    await provider.readiness?.prefetch?.([spec]);
    return provider.plan(spec);
  });

const differencesOf = (resource: RunResource): Promise<Change[]> =>
  discreetly(resource, async () => {
    const changes: Change[] = [];
    for await (const change of changesOf(await planFor(resource))) changes.push(change);
    return changes;
  });

/** The part of a rollback that goes through providers. */
export class ResourceUndoing {
  private readonly attempted = new Set<ResourceUndo>();

  constructor(
    private readonly inventory: Inventory,
    private readonly options: { readonly noop?: boolean | undefined; readonly force?: boolean | undefined },
    private readonly tally: Tally,
    private readonly overwritten: Overwritten,
  ) {}

  /** Throws if it fails. `filesAreBack` says that the same change also kept files, which have been restored. */
  async undo(
    stored: StoredResource,
    record: ResourceUndo,
    hadSucceeded: boolean,
    filesAreBack: boolean,
  ): Promise<Outcome> {
    const { before, after } = record;
    // A change or an undo that failed or was cut short may have left anything between the two.
    const isChecked = hadSucceeded && !this.attempted.has(record);
    const { noop, force } = this.options;
    const revive = (state: string): Promise<RunResource> => this.revive(stored, state, filesAreBack && !noop);
    const edits = isChecked ? await differencesOf(await revive(after)) : [];
    const resource = await revive(before);
    const plan = await planFor(resource);
    if (plan.changes.length === 0) return 'unchanged';
    if (edits.length > 0 && !force) return this.tally.keep(stored, 'it');
    const values = new Map(edits.map((edit) => [edit.property, edit.before]));
    const copy = values.size > 0 && !noop ? this.overwritten.keepValues(resource.ref, values) : undefined;
    this.attempted.add(record);
    return this.carryOut(stored, resource, plan, copy ? `; what was there is in ${copy}` : '');
  }

  /** Whether its own subscribers are to be refreshed in turn. */
  async refresh(subscriber: StoredResource, parameters: string): Promise<boolean> {
    if (hasDeferred({ parameters: decodeAttributes(parameters) })) {
      this.tally.say('warning', subscriber, 'Not refreshed: the run never resolved its Deferred values');
      return false;
    }
    if (this.options.noop) {
      this.tally.say('notice', subscriber, "Would have triggered 'refresh' (noop)");
      return true;
    }
    let resource: RunResource | undefined;
    try {
      resource = await this.revive(subscriber, parameters);
      await resource.provider.readiness?.prefetch?.([resource.spec]);
      this.inventory.noteAttempt(resource.provider);
      await resource.provider.refresh?.run(resource.spec);
      this.tally.say('notice', subscriber, "Triggered 'refresh'");
      return true;
    } catch (error) {
      this.tally.fail(subscriber, resource?.scrub(messageOf(error)) ?? error, 'Failed to call refresh');
      return false;
    }
  }

  /** Brings up again what stood before the run, if it has fallen. */
  async recover(standing: Standing): Promise<void> {
    try {
      const resource = await this.revive(standing, standing.state);
      const plan = await planFor(resource);
      if (plan.changes.length > 0) await this.carryOut(standing, resource, plan, ', as it was before the run');
    } catch (error) {
      this.tally.fail(standing, error);
    }
  }

  private revive(
    { type, title, sensitive }: StoredResource,
    state: string,
    filesAreBack = false,
  ): Promise<RunResource> {
    const parameters = filesAreBack ? withFilesBack(decodeAttributes(state)) : decodeAttributes(state);
    return this.inventory.standalone(declare({ type, title, sensitive, parameters }));
  }

  private async carryOut(stored: StoredResource, resource: RunResource, plan: Plan, remark: string): Promise<Outcome> {
    const { noop } = this.options;
    const properties: string[] = [];
    if (!noop) this.inventory.noteAttempt(resource.provider);
    await discreetly(resource, async () => {
      for await (const change of changesOf(plan)) {
        properties.push(change.property);
        if (!noop) await change.apply?.();
      }
      if (!noop) await plan.flush?.();
    });
    const what = properties.join(', ');
    return this.tally.restore(stored, noop ? `Would have restored ${what} (noop)` : `Restored ${what}${remark}`);
  }
}
