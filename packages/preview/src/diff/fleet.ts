import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { ChangeGroups, type ChangeGroup } from '../compare/index.ts';
import { DiagnosticError, summarizeDiagnostic } from '@bunraku/values';
import type { DiffPlan, Failure, NodeOutcome, NodeTask } from './node-differ.ts';

/** As much as the main thread has, so that code recurses as deeply here as under `compile`. */
const WORKER_STACK_MB = 4;

export interface FleetDiff {
  readonly from: string;
  readonly to: string;
  readonly changed: readonly string[];
  readonly unchanged: readonly string[];
  readonly failed: readonly string[];
  readonly groups: readonly ChangeGroup[];
  /** Nodes that fail alike are listed together. */
  readonly failures: readonly (Failure & { readonly nodes: readonly string[] })[];
}

class Tally {
  private readonly groups = new ChangeGroups();
  private readonly failures = new Map<string, Failure & { nodes: string[] }>();
  private readonly nodes = { changed: [] as string[], unchanged: [] as string[], failed: [] as string[] };

  add(node: string, outcome: NodeOutcome): void {
    if ('changes' in outcome) {
      this.nodes[outcome.changes.length > 0 ? 'changed' : 'unchanged'].push(node);
      return this.groups.add(node, outcome.changes);
    }
    this.nodes.failed.push(node);
    for (const failure of outcome.failures) {
      // Many messages name the node, and are otherwise the same.
      const key = `${failure.side} ${summarizeDiagnostic(failure.diagnostic).replaceAll(node, '')}`;
      if (!this.failures.has(key)) this.failures.set(key, { ...failure, nodes: [] });
      this.failures.get(key)!.nodes.push(node);
    }
  }

  result({ from, to }: DiffPlan): FleetDiff {
    for (const names of Object.values(this.nodes)) names.sort();
    const failures = [...this.failures].sort(([a], [b]) => (a < b ? -1 : 1));
    return {
      from: from.label,
      to: to.label,
      ...this.nodes,
      groups: this.groups.list(),
      failures: failures.map(([, failure]) => ({ ...failure, nodes: failure.nodes.sort() })),
    };
  }
}

/** Compares the nodes on every core. `taskFor` is asked only when a worker is free, so facts never pile up. */
export async function diffFleet(
  plan: DiffPlan,
  nodes: readonly string[],
  taskFor: (node: string) => Promise<NodeTask>,
  onNodeDone: () => void,
): Promise<FleetDiff> {
  const tally = new Tally();
  const waiting = nodes.values();
  const work = async (): Promise<void> => {
    const options = { workerData: plan, resourceLimits: { stackSizeMb: WORKER_STACK_MB } };
    const worker = new Worker(new URL('./diff-worker.js', import.meta.url), options);
    // Rejects if the worker fails, even between tasks.
    const ended = once(worker, 'exit');
    const outcomeOf = async (node: string): Promise<NodeOutcome> => {
      try {
        worker.postMessage(await taskFor(node));
      } catch (error) {
        if (error instanceof DiagnosticError) return { failures: [{ side: undefined, diagnostic: error.diagnostic }] };
        throw error;
      }
      return (await once(worker, 'message'))[0] as NodeOutcome;
    };
    const takeTurns = async (): Promise<void> => {
      for (const node of waiting) {
        tally.add(node, await outcomeOf(node));
        onNodeDone();
      }
      worker.postMessage(null);
    };
    await Promise.all([takeTurns(), ended]);
  };
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), nodes.length) }, work));
  return tally.result(plan);
}
