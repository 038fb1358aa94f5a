import { messageOf } from '@bunraku/values';
import type { JournalWriter } from '../journal/writer.ts';
import type { Convergence } from './convergence.ts';
import type { Gate } from './gate.ts';
import { expand } from './generation.ts';
import type { Inventory } from './inventory.ts';
import { Prefetcher } from './prefetch.ts';
import { secondsSince, timestamp } from './reporter.ts';
import type { RunResource } from './run-resource.ts';
import type { Turn } from './turn.ts';
import type { WalkOptions } from './walk.ts';

/** Signals are heard only between turns of the event loop, and most resources never give it one. */
const MAX_BUSY_MS = 20;
const MAX_BUSY_CHANGING_MS = 2;

/** Brings one resource from its place in the order to its end: skipped, failed, or converged. */
export class Evaluation {
  /** In the order in which they ended, generated ones included. */
  readonly ended: Turn[] = [];
  interrupted = false;

  private readonly prefetcher: Prefetcher;
  private lastPause = performance.now();

  constructor(
    private readonly inventory: Inventory,
    private readonly gate: Gate,
    private readonly convergence: Convergence,
    private readonly journal: JournalWriter,
    private readonly options: WalkOptions,
  ) {
    this.prefetcher = new Prefetcher(inventory);
  }

  /** Returns the resources that it generates, if any. */
  async evaluate(turn: Turn): Promise<RunResource[] | undefined> {
    const { gate, prefetcher, inventory } = this;
    const resource = turn.resource!;
    const { evaltrace } = this.options.settings;
    const start = performance.now();
    turn.time = timestamp();
    this.ended.push(turn);
    inventory.noteTurn(resource);
    if (!turn.early && this.isLeftOut(turn)) return undefined;
    if (evaltrace)
      resource.log('info', `Starting to evaluate the resource (${this.ended.length} of ${inventory.size})`);
    const obstacle = gate.obstacleOf(turn);
    if (!obstacle && !resource.validated) await this.settle(turn);
    const usable = resource.validated && !turn.failed;
    const expands = usable && resource.provider.expansion?.appliesTo(resource.spec);
    if (usable && !obstacle && prefetcher.isDue(resource)) await prefetcher.prefetch(resource);
    const children = expands ? await expand(inventory, resource) : undefined;

    if (obstacle) gate.holdBack(turn, obstacle);
    else if (usable && !gate.keeps(turn) && !prefetcher.stops(turn)) {
      await this.convergence.converge(turn);
      turn.seconds = secondsSince(start);
    }
    if (evaltrace) resource.log('info', `Evaluated in ${secondsSince(start).toFixed(2)} seconds`);
    if (
      turn.events.length > 0
        ? performance.now() - this.lastPause > MAX_BUSY_CHANGING_MS
        : start - this.lastPause > MAX_BUSY_MS
    ) {
      await new Promise(setImmediate);
      this.lastPause = performance.now();
    }
    return children?.length ? children : undefined;
  }

  private isLeftOut(turn: Turn): boolean {
    this.interrupted ||= this.gate.isInterrupted;
    if (this.gate.isClosed) return (turn.skipped = true);
    const exclusion = this.gate.exclusion(turn);
    if (!exclusion) return false;
    if (this.options.reporter.wants('debug')) turn.resource!.log('debug', exclusion);
    return (turn.skipped = true);
  }

  private async settle(turn: Turn): Promise<void> {
    const { unresolved } = turn.resource!;
    try {
      await this.inventory.settle(turn.resource!);
      this.journal.update(turn.step);
    } catch (error) {
      if (!unresolved) return turn.fail(messageOf(error));
      const message = turn.resource!.scrub(messageOf(error));
      turn.record({ name: 'resource_error', status: 'failure', message });
      this.options.reporter.log({ level: 'err', message: `Failed to apply catalog: ${message}` }, turn.declaration);
      this.gate.halted = true;
    }
  }
}
