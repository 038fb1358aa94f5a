import { availableParallelism } from 'node:os';
import { answerFrom, factsDocumentOf, type Question, type Site, type SiteNode } from '@bunraku/site';
import { WorkerPool } from '@bunraku/site/pool';
import { ChangeGroups, type ChangeGroup } from '../compare/index.ts';
import { DiagnosticError, summarizeDiagnostic } from '@bunraku/values';
import type { DiffPlan, Failure, NodeOutcome } from './node-differ.ts';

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

/** Compares the nodes on every core. `nodeFor` is asked only when a worker is free, so facts never pile up. */
export async function diffFleet(
  site: Site,
  plan: DiffPlan,
  memoryMiB: number,
  nodes: readonly string[],
  nodeFor: (name: string) => Promise<SiteNode>,
  onNodeDone: () => void,
): Promise<FleetDiff> {
  const tally = new Tally();
  const waiting = nodes.values();
  const size = Math.min(availableParallelism(), nodes.length);
  const pool = new WorkerPool<SiteNode, NodeOutcome, Question>({
    script: new URL('diff-worker.js', import.meta.url),
    settings: plan,
    size,
    timeoutSeconds: 2 * plan.settings.compileTimeoutSeconds,
    memoryMiB,
  });
  const outcomeOf = async (name: string): Promise<NodeOutcome> => {
    try {
      const node = await nodeFor(name);
      return await pool.run({ ...node, facts: factsDocumentOf(node) }, (question) => answerFrom(site.store!, question));
    } catch (error) {
      if (error instanceof DiagnosticError) return { failures: [{ side: undefined, diagnostic: error.diagnostic }] };
      throw error;
    }
  };
  const work = async (): Promise<void> => {
    for (const name of waiting) {
      tally.add(name, await outcomeOf(name));
      onNodeDone();
    }
  };
  await Promise.all(Array.from({ length: size }, work)).finally(() => pool.close());
  return tally.result(plan);
}
