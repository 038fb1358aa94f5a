// The order of a rollback: the changes from the last to the first, then refreshes, then services that have fallen.
import type { Catalog } from '@bunraku/catalog';
import type { Log } from '@bunraku/values';
import type { LogFile } from '../journal/format.ts';
import type { RecordedChange, RecordedRun } from '../journal/recorded-run.ts';
import type { Host } from '../providers/provider.ts';
import { Inventory } from '../transaction/inventory.ts';
import { Overwritten } from './overwritten.ts';
import { PathUndoing } from './path-undoing.ts';
import { ResourceUndoing } from './resource-undoing.ts';
import { Tally, type Outcome } from './tally.ts';

export interface UndoOptions {
  readonly statedir: string;
  readonly host: Host;
  readonly log: Log;
  readonly noop?: boolean | undefined;
  /** Also overwrites what has been edited since the run, and keeps a copy of it. */
  readonly force?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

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

export class Undoing {
  private readonly tally: Tally;
  private readonly inventory: Inventory;
  private readonly paths: PathUndoing;
  private readonly resources: ResourceUndoing;
  private readonly notified = new Set<number>();

  constructor(
    private readonly recorded: RecordedRun,
    private readonly options: UndoOptions,
    /** Undefined in a preview. */
    private readonly journal: LogFile | undefined,
  ) {
    const { environment, libraries } = recorded.header;
    const overwritten = new Overwritten(options.statedir, recorded.run);
    const host = { ...options.host, libraries };
    this.tally = new Tally(options.log);
    this.inventory = new Inventory({ ...EMPTY_CATALOG, environment }, { ...options, host });
    this.paths = new PathUndoing(recorded, options, this.tally, overwritten);
    this.resources = new ResourceUndoing(this.inventory, options, this.tally, overwritten);
  }

  async run(): Promise<Tally> {
    const { changes, standing } = this.recorded;
    // A rollback that was cut short may still owe the refresh.
    for (const change of changes) if (change.undone) this.notify(change.notifies);
    try {
      // What a provider refuses at first may only lack a file that comes back later, as a service its configuration.
      const postponed: [RecordedChange, Outcome[]][] = [];
      for (const change of changes.filter(({ undone }) => !undone).reverse()) {
        const outcomes: Outcome[] = [];
        if (!(await this.undo(change, outcomes, false))) postponed.push([change, outcomes]);
      }
      for (const [change, outcomes] of postponed) await this.undo(change, outcomes, true);
      await this.refreshSubscribers();
      for (const each of this.options.signal?.aborted ? [] : standing) await this.resources.recover(each);
      return this.tally;
    } finally {
      await this.inventory.close();
    }
  }

  /** Fills in the outcome of each record that has none. False if one is left for the last chance. */
  private async undo(change: RecordedChange, outcomes: Outcome[], lastChance: boolean): Promise<boolean> {
    if (this.options.signal?.aborted) return true;
    let isSettled = true;
    for (const [at, record] of [...change.undo.entries()].reverse()) {
      if (outcomes[at]) continue;
      if (record.kind === 'irreversible') {
        outcomes[at] = this.tally.leave(change, record.reason);
      } else if (record.kind === 'path') {
        outcomes[at] = await this.paths.undo(change, record, change.finished?.after[at] ?? undefined);
      } else {
        const resource = { ...change, type: record.type ?? change.type };
        try {
          const files = outcomes.filter((_, index) => change.undo[index]!.kind === 'path');
          const filesAreBack = files.length > 0 && files.every((it) => it === 'restored' || it === 'unchanged');
          outcomes[at] = await this.resources.undo(resource, record, change.finished?.failed === false, filesAreBack);
        } catch (error) {
          if (lastChance) outcomes[at] = this.tally.fail(resource, error);
          else isSettled = false;
        }
      }
    }
    if (outcomes.includes('restored')) {
      this.notify(change.notifies);
      const isDone = isSettled && outcomes.every((outcome) => outcome === 'restored' || outcome === 'unchanged');
      if (isDone) this.journal?.note({ entry: 'undone', id: change.id });
    }
    await new Promise(setImmediate);
    return isSettled;
  }

  private notify(junctions: readonly number[]): void {
    for (const id of junctions) this.notified.add(id);
  }

  private async refreshSubscribers(): Promise<void> {
    for (const { id, resource, notifies } of [...this.recorded.junctions.values()].sort((a, b) => a.rank - b.rank)) {
      if (!this.notified.has(id)) continue;
      if (!resource || (await this.resources.refresh(resource, resource.parameters))) this.notify(notifies);
    }
  }
}
