import type { Change } from './changes.ts';

/** Changes that exactly these nodes have. */
export interface ChangeGroup {
  readonly nodes: readonly string[];
  readonly changes: readonly Change[];
}

/** An edit is the same wherever it is declared and whatever lines surround it. */
const identityOf = (change: Change): string =>
  JSON.stringify(change, (key, value: unknown) => {
    if (key === 'file' || key === 'line') return undefined;
    return key === 'patch' && Array.isArray(value) ? value.filter((line: string) => /^[-+]/.test(line)) : value;
  });

/** Gathers the changes of many nodes, keeping one copy of each. The result does not depend on the order of arrival. */
export class ChangeGroups {
  private readonly seen = new Map<string, { change: Change; position: number; nodes: string[] }>();

  add(node: string, changes: readonly Change[]): void {
    const repeats = new Map<string, number>();
    changes.forEach((change, position) => {
      // Two changes of one node look alike if their titles are redacted.
      const look = identityOf(change);
      repeats.set(look, (repeats.get(look) ?? 0) + 1);
      const identity = `${repeats.get(look)} ${look}`;
      const entry = this.seen.get(identity);
      if (!entry) this.seen.set(identity, { change, position, nodes: [node] });
      else if (node > entry.nodes[0]!) entry.nodes.push(node);
      else this.seen.set(identity, { change, position, nodes: (entry.nodes.unshift(node), entry.nodes) });
    });
  }

  /** The widest first. A change is shown as the first of its nodes has it. */
  list(): ChangeGroup[] {
    const groups = new Map<string, { nodes: string[]; changes: Change[] }>();
    for (const { change, nodes } of [...this.seen.values()].sort((a, b) => a.position - b.position)) {
      const key = nodes.sort().join('\0');
      if (!groups.has(key)) groups.set(key, { nodes, changes: [] });
      groups.get(key)!.changes.push(change);
    }
    const sorted = [...groups].sort(
      ([aKey, a], [bKey, b]) => b.nodes.length - a.nodes.length || (aKey < bKey ? -1 : 1),
    );
    return sorted.map(([, group]) => group);
  }
}
