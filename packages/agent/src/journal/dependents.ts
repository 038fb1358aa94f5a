// What a rollback must know of the resources that a change reaches: whom to refresh, and what to bring up again.
import type { Link, RelationshipGraph, Step } from '@bunraku/catalog/graph';
import type { Inventory } from '../transaction/inventory.ts';
import { encodeAttributes, storedResource, type Junction, type Standing } from './format.ts';

const NOTHING_NEW = { entries: [], written(): void {} };

/** Each is described once, with the first change that reaches it. */
export class Dependents {
  private readonly junctions = new Set<Step>();
  private readonly visited = new Set<Step>();
  private ranks: ReadonlyMap<Step, number> | undefined;

  constructor(
    private readonly graph: RelationshipGraph,
    private readonly inventory: Inventory,
  ) {}

  /** The entries that a change at `step` calls for, and what to call once they are written. */
  async of(step: Step): Promise<{ entries: (Junction | Standing)[]; written(): void }> {
    if (step.outgoing.every(({ to }) => this.junctions.has(to) && this.visited.has(to))) return NOTHING_NEW;
    const junctions = reachedFrom(step, this.junctions, (from) => this.notifiedBy(from));
    const visited = reachedFrom(step, this.visited, (from) => this.affectedBy(from, from === step));
    const entries: (Junction | Standing)[] = junctions.map((junction) => this.describe(junction));
    for (const dependent of visited) entries.push(...(await this.standingOf(dependent)));
    return {
      entries,
      written: () => {
        for (const junction of junctions) this.junctions.add(junction);
        for (const dependent of visited) this.visited.add(dependent);
      },
    };
  }

  /** The steps that take up an event from `step`. */
  notifiedBy(step: Step): Step[] {
    const takesEvents = ({ to, notifies }: Link): boolean => {
      const resource = this.inventory.resourceOf(to.resource);
      return notifies && (!resource || (resource.refreshable && !resource.noop));
    };
    return step.outgoing.filter(takesEvents).map(({ to }) => to);
  }

  /** Undefined for a step that no change has reached. */
  describeAgain(step: Step): Junction | undefined {
    return this.junctions.has(step) ? this.describe(step) : undefined;
  }

  /** A service may read a file that it only requires, so plain order counts too, up to the next resource. */
  private affectedBy(step: Step, isChanged: boolean): Step[] {
    const passesAll = isChanged || !this.inventory.resourceOf(step.resource);
    return passesAll ? step.outgoing.map(({ to }) => to) : this.notifiedBy(step);
  }

  private async standingOf(step: Step): Promise<Standing[]> {
    const resource = this.inventory.resourceOf(step.resource);
    if (!resource?.validated || resource.noop) return [];
    try {
      const state = await resource.provider.recovery?.standing(resource.spec);
      return state ? [{ entry: 'standing', ...storedResource(resource), state: encodeAttributes(state) }] : [];
    } catch {
      // That resource will meet the error, and report it, at its own turn.
      return [];
    }
  }

  private describe(step: Step): Junction {
    this.ranks ??= new Map(this.graph.order.map((each, rank) => [each, rank]));
    const resource = this.inventory.resourceOf(step.resource);
    return {
      entry: 'junction',
      id: step.id,
      rank: this.ranks.get(step)!,
      notifies: this.notifiedBy(step).map(({ id }) => id),
      resource: resource && { ...storedResource(resource), parameters: encodeAttributes(resource.parameters) },
    };
  }
}

function reachedFrom(start: Step, known: ReadonlySet<Step>, next: (from: Step) => Step[]): Step[] {
  const reached = new Set([start]);
  for (const from of reached) for (const to of next(from)) if (!known.has(to)) reached.add(to);
  return [...reached].slice(1);
}
