// Undoes a run: its changes from the last to the first, and then a refresh of whatever subscribes to them.
import fs from 'node:fs';
import path from 'node:path';
import { referenceTo, type Catalog } from '@bunraku/catalog';
import { messageOf, problem, type Log, type LogLevel } from '@bunraku/values';
import { changesOf, type Host, type Plan } from '../providers/provider.ts';
import { hasDeferred } from '../transaction/deferred.ts';
import { declare } from '../transaction/declare.ts';
import { Inventory } from '../transaction/inventory.ts';
import type { RunResource } from '../transaction/run-resource.ts';
import { decodeAttributes, LogFile, RESERVE_FILE, type PathUndo, type StoredResource } from './format.ts';
import { readRun, recordedRuns, type RecordedChange, type RecordedRun } from './recorded-run.ts';
import { judgePath, removeStaged, restorePath } from './restore-path.ts';
import type { Snapshot } from './snapshot.ts';

export interface RollbackOptions {
  readonly statedir: string;
  /** By default the last run that changed something. */
  readonly run?: number | undefined;
  readonly host: Host;
  readonly log: Log;
  readonly noop?: boolean | undefined;
  /** Also overwrites what has been edited since the run. */
  readonly force?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

type Outcome = 'restored' | 'unchanged' | 'irreversible' | 'kept' | 'failed';

const EMPTY_CATALOG: Omit<Catalog, 'environment'> = {
  name: 'rollback',
  version: null,
  codeId: null,
  uuid: null,
  tags: [],
  classes: [],
  resources: [],
  edges: [],
};

class Rollback {
  readonly counts: Record<Outcome, number> = { restored: 0, unchanged: 0, irreversible: 0, kept: 0, failed: 0 };
  private readonly inventory: Inventory;
  private readonly notified = new Set<number>();
  /** The paths that a preview has pretended to restore, and those of them that would be gone. */
  private readonly pretended = new Set<string>();
  private readonly gone = new Set<string>();

  constructor(
    private readonly recorded: RecordedRun,
    private readonly options: RollbackOptions,
  ) {
    const { environment, libraries } = recorded.header;
    this.inventory = new Inventory(
      { ...EMPTY_CATALOG, environment },
      { ...options, host: { ...options.host, libraries } },
    );
  }

  /** Returns false if anything was kept or failed. */
  async run(): Promise<boolean> {
    const { folder, logLength, changes } = this.recorded;
    const { noop, signal } = this.options;
    if (!noop) fs.rmSync(path.join(folder, RESERVE_FILE), { force: true });
    const journal = noop ? undefined : new LogFile(folder, logLength);
    try {
      for (const change of changes.toReversed()) {
        if (signal?.aborted) break;
        // A rollback that was cut short may still owe the refresh.
        if (change.undone && this.recorded.state !== 'rolled back') this.notify(change.notifies);
        if (change.undone) continue;
        const outcomes = await this.undo(change);
        for (const outcome of outcomes) this.counts[outcome]++;
        if (outcomes.includes('restored')) {
          this.notify(change.notifies);
          if (!outcomes.includes('kept') && !outcomes.includes('failed'))
            journal?.note({ entry: 'undone', id: change.id });
        }
        await new Promise(setImmediate);
      }
      await this.refreshSubscribers();
      const complete = this.counts.kept + this.counts.failed === 0 && !signal?.aborted;
      if (complete) journal?.note({ entry: 'rolled-back' }, { sync: true });
      return complete;
    } finally {
      journal?.close();
      await this.inventory.close();
    }
  }

  private notify(junctions: readonly number[]): void {
    for (const id of junctions) this.notified.add(id);
  }

  private say(level: LogLevel, { type, title }: StoredResource, message: string): void {
    this.options.log({ level, source: referenceTo(declare({ type, title, parameters: new Map() })), message });
  }

  private keep(change: RecordedChange, what: string): Outcome {
    this.say('warning', change, `Kept: ${what} has been edited since the run; --force overwrites it`);
    return 'kept';
  }

  private async undo(change: RecordedChange): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    for (const [at, record] of [...change.undo.entries()].reverse()) {
      try {
        if (record.kind === 'path') {
          outcomes.push(await this.undoPath(change, record, change.finished?.after[at] ?? undefined));
        } else if (record.kind === 'resource') {
          outcomes.push(
            await this.undoResource({ ...change, type: record.type ?? change.type }, record.before, record.after),
          );
        } else {
          this.say('warning', change, `Not undone: ${record.reason}`);
          outcomes.push('irreversible');
        }
      } catch (error) {
        this.say('err', change, `Could not restore it: ${messageOf(error)}`);
        outcomes.push('failed');
      }
    }
    return outcomes;
  }

  private async undoPath(change: RecordedChange, undo: PathUndo, after: Snapshot | undefined): Promise<Outcome> {
    const { noop, force } = this.options;
    if (!noop) await removeStaged(undo.path);
    const verdict = this.pretended.has(undo.path) ? 'as left' : judgePath(undo, after, change.time, this.gone);
    if (verdict === 'as before') return 'unchanged';
    if (verdict === 'edited' && !force) return this.keep(change, undo.path);
    const removes = undo.before.kind === 'absent';
    const what = undo.metadataOnly ? `the owner and mode of ${undo.path}` : undo.path;
    if (noop) {
      this.pretended.add(undo.path);
      if (removes) this.gone.add(undo.path);
      this.say('notice', change, `Would have ${removes ? 'removed' : 'restored'} ${what} (noop)`);
      return 'restored';
    }
    const lost = await restorePath(undo, this.recorded.folder);
    this.say('notice', change, `${removes ? 'Removed' : 'Restored'} ${what}`);
    if (lost.length > 0)
      this.say('warning', change, `Not undone: sockets and devices are not kept (${lost.join(', ')})`);
    return 'restored';
  }

  private revive({ type, title, sensitive }: StoredResource, parameters: string): Promise<RunResource> {
    return this.inventory.standalone(declare({ type, title, sensitive, parameters: decodeAttributes(parameters) }));
  }

  private async planFor(resource: RunResource): Promise<Plan> {
    const { provider, spec } = resource;
    const unsuitable = await provider.readiness?.unsuitable?.(spec);
    if (unsuitable) throw problem('unsuitable-provider', unsuitable);
    await provider.readiness?.prefetch?.([spec]);
    return provider.plan(spec);
  }

  private async undoResource(change: RecordedChange, before: string, after: string): Promise<Outcome> {
    // A change that failed or was cut short may have left anything between the two.
    const checked = !this.options.force && change.finished?.failed === false;
    const edited = checked && (await this.planFor(await this.revive(change, after))).changes.length > 0;
    const resource = await this.revive(change, before);
    const plan = await this.planFor(resource);
    if (plan.changes.length === 0) return 'unchanged';
    if (edited) return this.keep(change, 'it');
    const properties = plan.changes.map(({ property }) => property).join(', ');
    if (!this.options.noop) {
      this.inventory.noteAttempt(resource.provider);
      try {
        for await (const step of changesOf(plan)) await step.apply?.();
        await plan.flush?.();
      } catch (error) {
        throw problem('not-restorable', resource.scrub(messageOf(error)));
      }
    }
    this.say(
      'notice',
      change,
      this.options.noop ? `Would have restored ${properties} (noop)` : `Restored ${properties}`,
    );
    return 'restored';
  }

  private async refreshSubscribers(): Promise<void> {
    for (const { id, resource, notifies } of [...this.recorded.junctions.values()].sort((a, b) => a.rank - b.rank)) {
      if (!this.notified.has(id)) continue;
      if (!resource || (await this.refresh(resource, resource.parameters))) this.notify(notifies);
    }
  }

  private async refresh(subscriber: StoredResource, parameters: string): Promise<boolean> {
    if (hasDeferred({ parameters: decodeAttributes(parameters) })) {
      this.say('warning', subscriber, 'Not refreshed: the run never resolved its Deferred values');
      return false;
    }
    if (this.options.noop) {
      this.say('notice', subscriber, "Would have triggered 'refresh' (noop)");
      return true;
    }
    let resource: RunResource | undefined;
    try {
      resource = await this.revive(subscriber, parameters);
      await resource.provider.readiness?.prefetch?.([resource.spec]);
      this.inventory.noteAttempt(resource.provider);
      await resource.provider.refresh?.run(resource.spec);
      this.say('notice', subscriber, "Triggered 'refresh'");
      return true;
    } catch (error) {
      this.say('err', subscriber, `Failed to call refresh: ${resource?.scrub(messageOf(error)) ?? messageOf(error)}`);
      this.counts.failed++;
      return false;
    }
  }
}

/** Returns false if something was kept or could not be restored. The caller holds the run lock. */
export async function rollBack(options: RollbackOptions): Promise<boolean> {
  const { statedir, run, noop } = options;
  const notice = (message: string): void => options.log({ level: 'notice', message });
  const [recorded] = run === undefined ? recordedRuns(statedir) : [readRun(statedir, run)];
  if (!recorded && run !== undefined) {
    throw problem('unknown-run', `There is no journal of run ${run}`, { hint: "See 'bunraku rollback --list'." });
  }
  if (!recorded) {
    notice('Nothing to roll back: no run has changed anything');
    return true;
  }
  if (recorded.state === 'rolled back') {
    notice(`Run ${recorded.run} is already rolled back. To undo another, name it; see 'bunraku rollback --list'`);
    return true;
  }
  notice(`${noop ? 'Previewing the rollback of' : 'Rolling back'} run ${recorded.run}, of ${recorded.header.started}`);
  const rollback = new Rollback(recorded, options);
  const complete = await rollback.run();
  const { restored, irreversible, kept, failed } = rollback.counts;
  notice(`${restored} ${noop ? 'to restore' : 'restored'}, ${irreversible} not undone, ${kept} kept, ${failed} failed`);
  notice("The next agent run will apply the catalog again. To prevent that, run: bunraku agent --disable 'REASON'");
  return complete;
}
