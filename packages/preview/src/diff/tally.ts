import { summarizeDiagnostic } from '@bunraku/values';
import { ChangeGroups, type ChangeGroup } from '../compare/index.ts';
import type { Failure, Verdict } from './messages.ts';

export interface Totals {
  readonly changed: readonly string[];
  readonly unchanged: readonly string[];
  readonly failed: readonly string[];
  readonly groups: readonly ChangeGroup[];
  /** Nodes that fail alike are listed together. */
  readonly failures: readonly (Failure & { readonly nodes: readonly string[] })[];
}

export class Tally {
  private readonly groups = new ChangeGroups();
  private readonly failures = new Map<string, Failure & { nodes: string[] }>();
  private readonly nodes = { changed: [] as string[], unchanged: [] as string[], failed: [] as string[] };

  add(node: string, verdict: Verdict): void {
    if ('changes' in verdict) {
      this.nodes[verdict.changes.length > 0 ? 'changed' : 'unchanged'].push(node);
      return this.groups.add(node, verdict.changes);
    }
    this.nodes.failed.push(node);
    for (const failure of verdict.failures) {
      // Many messages name the node, and are otherwise the same.
      const key = `${failure.side} ${summarizeDiagnostic(failure.diagnostic).replaceAll(node, '')}`;
      if (!this.failures.has(key)) this.failures.set(key, { ...failure, nodes: [] });
      this.failures.get(key)!.nodes.push(node);
    }
  }

  totals(): Totals {
    for (const names of Object.values(this.nodes)) names.sort();
    const failures = [...this.failures].sort(([a], [b]) => (a < b ? -1 : 1));
    return {
      ...this.nodes,
      groups: this.groups.list(),
      failures: failures.map(([, failure]) => ({ ...failure, nodes: failure.nodes.sort() })),
    };
  }
}
