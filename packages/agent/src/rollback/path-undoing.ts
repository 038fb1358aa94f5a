import type { PathUndo } from '../journal/format.ts';
import type { RecordedChange, RecordedRun } from '../journal/recorded-run.ts';
import type { Snapshot } from '../journal/snapshot.ts';
import { inspectPath } from '../system/pinned-path.ts';
import { HardLinks } from './hard-links.ts';
import { judgePath, type Verdict } from './judge-path.ts';
import type { Overwritten } from './overwritten.ts';
import { removeStaged, Restoration } from './restore-path.ts';
import type { Outcome, Tally } from './tally.ts';

/** With nothing better to go by, what changed this soon after a killed run began on it is taken for that run's work. */
const CRASH_WINDOW_MS = 60_000;

/** Undoes the records that hold what was at a path. */
export class PathUndoing {
  private readonly links: HardLinks;
  /** By the `before` that several changes share: all that they left, and how the first to be undone ended. */
  private readonly left = new Map<Snapshot, Snapshot[]>();
  private readonly outcomes = new Map<Snapshot, Outcome>();
  /** The paths that a preview has pretended to restore, and those of them that would be gone. */
  private readonly pretended = new Set<string>();
  private readonly gone = new Set<string>();

  constructor(
    private readonly recorded: RecordedRun,
    private readonly options: { readonly noop?: boolean | undefined; readonly force?: boolean | undefined },
    private readonly tally: Tally,
    private readonly overwritten: Overwritten,
  ) {
    this.links = new HardLinks(recorded);
    for (const { undo, finished } of recorded.changes) {
      for (const [at, record] of undo.entries()) {
        const after = finished?.after[at];
        if (!after || record.kind !== 'path' || record.before.kind !== 'file') continue;
        if (!this.left.get(record.before)?.push(after)) this.left.set(record.before, [after]);
      }
    }
  }

  async undo(change: RecordedChange, undo: PathUndo, after: Snapshot | undefined): Promise<Outcome> {
    const known = this.outcomes.get(undo.before);
    if (known) return known;
    const outcome = await this.settle(change, undo, after).catch((error) => this.tally.fail(change, error));
    if (undo.before.kind === 'file') this.outcomes.set(undo.before, outcome);
    return outcome;
  }

  private judge({ time }: RecordedChange, undo: PathUndo, after: Snapshot | undefined): Verdict {
    if (this.pretended.has(undo.path)) return 'as left';
    const deadline = Math.max(time + CRASH_WINDOW_MS, this.recorded.restartedAt ?? 0);
    return judgePath(undo, { after, earlier: this.left.get(undo.before) ?? [], deadline, gone: this.gone });
  }

  private async settle(change: RecordedChange, undo: PathUndo, after: Snapshot | undefined): Promise<Outcome> {
    const verdict = this.judge(change, undo, after);
    const { noop, force } = this.options;
    let outcome: Outcome;
    if (verdict === 'as before') outcome = 'unchanged';
    else if (verdict === 'edited' && !force) outcome = this.tally.keep(change, undo.path);
    else outcome = noop ? this.pretend(change, undo) : await this.restore(change, undo, verdict !== 'as left');
    if (!noop) await removeStaged(undo.path);
    return outcome;
  }

  private pretend(change: RecordedChange, undo: PathUndo): Outcome {
    const removes = undo.before.kind === 'absent';
    this.pretended.add(undo.path);
    if (removes) this.gone.add(undo.path);
    return this.tally.restore(change, `Would have ${removes ? 'removed' : 'restored'} ${subjectOf(undo)} (noop)`);
  }

  private async restore(change: RecordedChange, undo: PathUndo, inDoubt: boolean): Promise<Outcome> {
    const losesContent = inDoubt && !undo.metadataOnly && inspectPath(undo.path);
    const copy = losesContent ? `; what was there is in ${await this.overwritten.keepPath(undo.path)}` : '';
    // Only `file` replaces a file; the other types edit it.
    const restoration = new Restoration(undo, this.recorded.folder, this.links, change.type !== 'file');
    await restoration.run();
    for (const loss of restoration.losses) this.tally.leave(change, loss);
    const verb = undo.before.kind === 'absent' ? 'Removed' : 'Restored';
    return this.tally.restore(change, `${verb} ${subjectOf(undo)}${copy}`);
  }
}

const subjectOf = ({ path, metadataOnly }: PathUndo): string =>
  metadataOnly ? `the owner, mode and attributes of ${path}` : path;
