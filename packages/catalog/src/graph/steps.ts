import type { CatalogResource } from '../catalog.ts';
import type { Relationship } from './relationships.ts';

/**
 * One turn of a run. A container is two, its start and its end, so that ordering two classes takes one link and not
 * one for each pair of their resources.
 */
export interface Step {
  readonly resource: CatalogResource;
  readonly role: 'resource' | 'start' | 'end';
  /** The step's position in manifest order, from 0 and without gaps. */
  readonly id: number;
  incoming: Link[];
  outgoing: Link[];
}

export interface Link {
  readonly from: Step;
  readonly to: Step;
  /** Events travel along it. */
  readonly notifies: boolean;
  /** Undefined for containment. */
  readonly relationship: Relationship | undefined;
}

export interface Containment {
  readonly container: CatalogResource;
  readonly content: CatalogResource;
}

function link(from: Step, to: Step, notifies: boolean, relationship?: Relationship): void {
  const made = { from, to, notifies, relationship };
  // Most steps have one link each way, and a first `push` would make room for seventeen.
  if (from.outgoing.length === 0) from.outgoing = [made];
  else from.outgoing.push(made);
  if (to.incoming.length === 0) to.incoming = [made];
  else to.incoming.push(made);
}

export function expandContainers(
  resources: readonly CatalogResource[],
  isContainer: (resource: CatalogResource) => boolean,
  containments: readonly Containment[],
  relationships: readonly Relationship[],
): Step[] {
  const steps: Step[] = [];
  const starts = new Map<CatalogResource, Step>();
  for (const resource of resources) {
    const role = isContainer(resource) ? 'start' : 'resource';
    const start: Step = { resource, role, id: steps.length, incoming: [], outgoing: [] };
    starts.set(resource, start);
    steps.push(start);
    if (role === 'start') steps.push({ resource, role: 'end', id: steps.length, incoming: [], outgoing: [] });
  }
  const endOf = (start: Step): Step => (start.role === 'start' ? steps[start.id + 1]! : start);

  for (const { container, content } of containments) {
    const outer = starts.get(container)!;
    const inner = starts.get(content)!;
    if (outer.role !== 'start') continue;
    link(outer, inner, true);
    link(endOf(inner), endOf(outer), true);
  }
  // Order passes through an empty container, but events do not.
  for (const step of steps) if (step.role === 'start' && step.outgoing.length === 0) link(step, endOf(step), false);
  for (const relationship of relationships) {
    const { source, target, notifies } = relationship;
    link(endOf(starts.get(source)!), starts.get(target)!, notifies, relationship);
  }
  return steps;
}

/** A binary heap of step ids. */
class Earliest {
  private readonly ids: number[] = [];

  add(id: number): void {
    const { ids } = this;
    let at = ids.length;
    for (; at > 0 && ids[(at - 1) >> 1]! > id; at = (at - 1) >> 1) ids[at] = ids[(at - 1) >> 1]!;
    ids[at] = id;
  }

  take(): number | undefined {
    const { ids } = this;
    const first = ids[0];
    const last = ids.pop()!;
    if (ids.length === 0) return first;
    let at = 0;
    for (let child = 1; child < ids.length; child = 2 * at + 1) {
      if (child + 1 < ids.length && ids[child + 1]! < ids[child]!) child++;
      if (ids[child]! >= last) break;
      ids[at] = ids[child]!;
      at = child;
    }
    ids[at] = last;
    return first;
  }
}

/** Of the steps that are free, the earliest in the manifest always goes next. Those on or after a cycle are left out. */
export function orderSteps(steps: readonly Step[]): Step[] {
  const waiting = Int32Array.from(steps, (step) => step.incoming.length);
  const free = new Earliest();
  for (const step of steps) if (step.incoming.length === 0) free.add(step.id);
  const order: Step[] = [];
  for (let id = free.take(); id !== undefined; id = free.take()) {
    order.push(steps[id]!);
    for (const { to } of steps[id]!.outgoing) if (--waiting[to.id]! === 0) free.add(to.id);
  }
  return order;
}
