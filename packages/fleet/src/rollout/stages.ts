import type { NewRollout } from '@bunraku/store';
import { problem } from '@bunraku/values';
import { cover } from './kinds.ts';
import { firstNotes } from './notes.ts';

/** How many nodes have the new version after a stage, given how many it changes. */
export type StageSize = (total: number) => number;

export function parseStages(text: string): StageSize[] {
  return text.split(',').map((part) => {
    const [, digits, percent] = /^\s*(\d+|\d+\.\d+(?=\s*%))\s*(%?)\s*$/.exec(part) ?? [];
    const amount = Number(digits);
    if (!(amount > 0) || (percent && amount > 100)) {
      throw problem('bad-stages', `A stage is a number of nodes or a share up to 100%, not '${part.trim()}'`, {
        hint: 'For example: --stages 1,25%,100%',
      });
    }
    return (total) => (percent ? Math.ceil((total * amount) / 100) : Math.min(amount, total));
  });
}

export interface Candidates {
  /** Of the changed nodes. */
  readonly kinds: ReadonlyMap<string, readonly number[]>;
  /** The resources that change on each. */
  readonly targets: ReadonlyMap<string, readonly string[]>;
  readonly collectors: ReadonlySet<string>;
  readonly unchanged: readonly string[];
  /** Nodes that take orders, and so answer at once and can roll back. They go first. */
  readonly listeners: ReadonlySet<string>;
}

/** The first stage grows until it has each kind of change. A stage that would be empty is dropped, and the last takes the rest. */
export function planStages(
  sizes: readonly StageSize[],
  { kinds, targets, collectors, unchanged, listeners }: Candidates,
): Pick<NewRollout, 'stages' | 'nodes'> {
  const kindsOf = (node: string): readonly number[] => kinds.get(node) ?? [];
  const changed = [...kinds.keys()].sort();
  const [ready, others] = [
    changed.filter((node) => listeners.has(node)),
    changed.filter((node) => !listeners.has(node)),
  ];
  const first = cover(ready, kindsOf, []);
  first.push(...cover(others, kindsOf, first.flatMap(kindsOf)));
  const ends: number[] = [];
  for (const end of [...sizes.map((size) => Math.max(first.length, size(changed.length))), changed.length]) {
    if (end > (ends.at(-1) ?? 0)) ends.push(end);
  }
  const entry = (node: string, stage: number | null): NewRollout['nodes'][number] => {
    const notes = firstNotes(kindsOf(node), targets.get(node), collectors.has(node));
    return { node, stage, notes: JSON.stringify(notes) };
  };
  const moved = [...new Set([...first, ...ready, ...others])].map((node, place) =>
    entry(node, ends.findIndex((end) => place < end) + 1),
  );
  return { stages: ends.length, nodes: [...moved, ...unchanged.map((node) => entry(node, null))] };
}
