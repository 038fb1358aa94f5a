import type { RelationshipGraph } from '@bunraku/catalog/graph';
import { messageOf } from '@bunraku/values';
import type { Inventory } from './inventory.ts';
import { findNeeded } from './purge-guard.ts';
import type { RunResource } from './run-resource.ts';
import type { RunState } from './run-state.ts';
import { Selection } from './selection.ts';
import type { TransactionSettings } from './settings.ts';
import type { Obstacle, Turn } from './turn.ts';

/** Decides whether a resource whose turn has come may run. */
export class Gate {
  /** A Deferred value has failed at its turn, which ends the run as it would have before the run. */
  halted = false;

  private readonly selection: Selection;
  private readonly needed: ReadonlyMap<RunResource, readonly RunResource[]>;

  constructor(
    graph: RelationshipGraph,
    private readonly inventory: Inventory,
    state: RunState,
    private readonly settings: TransactionSettings,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.selection = new Selection(settings, inventory, state);
    this.needed = findNeeded(graph, inventory);
  }

  get isInterrupted(): boolean {
    return this.halted || this.signal?.aborted === true;
  }

  get isClosed(): boolean {
    return this.isInterrupted || this.inventory.endRequested;
  }

  /** Why tags or a schedule leave it out. */
  exclusion({ declaration, resource }: Turn): string | undefined {
    return this.selection.exclusion(declaration, resource);
  }

  obstacleOf(turn: Turn): Obstacle | undefined {
    if (turn.isBehind('failure')) return 'failure';
    const gated = this.settings.dependencyRequirement === 'in_sync' && turn.isBehind('noop');
    return gated && !turn.resource!.noop ? 'noop' : undefined;
  }

  wouldRun(turn: Turn): boolean {
    return !this.isClosed && !this.exclusion(turn) && !this.obstacleOf(turn) && !this.needed.has(turn.resource!);
  }

  /** Why the provider of a resource that would run cannot work yet. */
  async unsuitable(turn: Turn): Promise<string | undefined> {
    const { provider, spec, validated } = turn.resource!;
    if (!validated || turn.early || !this.wouldRun(turn)) return undefined;
    try {
      return await provider.readiness?.unsuitable?.(spec);
    } catch (error) {
      return messageOf(error);
    }
  }

  holdBack(turn: Turn, obstacle: Obstacle): void {
    const resource = turn.resource!;
    const [state, kind] = obstacle === 'failure' ? ['has failures: true', 'failed'] : ['in sync: false', 'out of sync'];
    for (const cause of turn.unannounced(obstacle))
      resource.log('notice', `Dependency ${cause.resource!.ref} ${state}`);
    resource.log('warning', `Skipping because of ${kind} dependencies`);
    turn.skipped = true;
  }

  /** Skips the turn if it would purge what others still need. */
  keeps(turn: Turn): boolean {
    const dependents = this.needed.get(turn.resource!)?.map(({ ref }) => ref);
    if (!dependents) return false;
    turn.resource!.log(
      'warning',
      `Not purging, because ${dependents.join(', ')} still ${dependents.length === 1 ? 'depends' : 'depend'} on it`,
    );
    return (turn.skipped = true);
  }
}
