/** Follows a rollout in the store. What it shows of a node is the node's own word, and must not steer the terminal. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Rollout, RolloutNode, RolloutNodeState, Store } from '@bunraku/store';
import type { Log } from '@bunraku/values';
import { timeOf } from '../store/run-text.ts';
import { counted, print, table } from '../terminal/output.ts';
import { clearProgress, progressOf } from '../terminal/progress.ts';
import { visible } from '../terminal/visible.ts';

/** The exit status. */
export const TURNED_BACK = 1;
const POLL_MS = 200;
const UNDRIVEN_WARNING_MS = 10_000;

/** The states that are worth a line. */
const NEWS: Partial<Record<RolloutNodeState, string>> = {
  passed: 'has the new version',
  skipped: 'was skipped',
  'rolled-back': 'was rolled back',
  awaited: 'is down or disabled, and rolls back when it returns',
  'left-to-catalog': 'goes back by the old catalog at its next run, and keeps what only the new one manages',
};
const UNDER_WAY: readonly RolloutNodeState[] = ['waiting', 'preparing', 'moving', 'undoing', 'restoring'];

function say(line: string): void {
  clearProgress();
  print(visible(line));
}

function headline({ id, state, stage, stages, reason }: Rollout): string | undefined {
  if (state === 'paused') return `Rollout ${id} is paused`;
  if (reason !== null) return `Turning back: ${reason}`;
  if (state === 'done' || stages === 0) return undefined;
  return stage > stages ? 'Nodes that have appeared meanwhile' : `Stage ${stage} of ${stages}`;
}

/** Gives the exit status. */
function conclude({ id, environment, state, from, to }: Rollout, nodes: readonly RolloutNode[]): number {
  const total = (wanted: RolloutNodeState): number => nodes.filter((node) => node.state === wanted).length;
  if (state === 'done') {
    const skipped = total('skipped') > 0 ? `, and ${total('skipped')} skipped, which get it later` : '';
    say(`Rollout ${id} is done: ${environment} is at ${to}; ${counted(total('passed'), 'node')} moved${skipped}`);
    return skipped ? 2 : 0;
  }
  for (const { node, leftovers } of nodes) {
    for (const { resource, reason } of leftovers) say(`Not undone on ${node}: ${resource}: ${reason}`);
  }
  const owing = total('awaited') + total('left-to-catalog');
  const undone = `${counted(total('rolled-back'), 'node')} rolled back${owing > 0 ? `, and ${owing} yet to go back` : ''}`;
  say(`Rollout ${id} was turned back: ${environment} stays at ${from}; ${undone}`);
  return TURNED_BACK;
}

/** Until it has ended. Gives the exit status. */
export async function watchRollout(store: Store, id: number, log: Log): Promise<number> {
  const progress = progressOf(log);
  const shown = new Map<string, RolloutNodeState>();
  let [lastHeadline, revision, drivenAt] = ['', -1, performance.now()];
  for (; ; await sleep(POLL_MS)) {
    const rollout = (await store.rollouts.get(id))!;
    if (rollout.isDriven) drivenAt = performance.now();
    else if (performance.now() - drivenAt > UNDRIVEN_WARNING_MS) {
      log({ level: 'warning', message: 'No server is running; the rollout goes on when one is' });
      drivenAt = Infinity;
    }
    if (rollout.revision === revision) continue;
    revision = rollout.revision;
    const nodes = await store.rollouts.nodes(id);
    const line = headline(rollout) ?? lastHeadline;
    if (line !== lastHeadline && rollout.reason !== null) say((lastHeadline = line));
    for (const { node, state, detail } of nodes) {
      if (shown.get(node) !== state && NEWS[state]) say(`  ${node} ${NEWS[state]}${detail ? ` (${detail})` : ''}`);
      shown.set(node, state);
    }
    if (line !== lastHeadline) say((lastHeadline = line));
    if (rollout.endedAt !== null) return conclude(rollout, nodes);
    progress('nodes', nodes.filter(({ state }) => !UNDER_WAY.includes(state)).length, nodes.length);
  }
}

export function rolloutTable(rollouts: readonly Rollout[]): string {
  if (rollouts.length === 0) return 'There has been no rollout.';
  const rows = rollouts.map(({ id, environment, state, stage, stages, to, startedAt, actor, reason }) => {
    const place = `${Math.min(stage, stages)}/${stages}`;
    return [String(id), environment, state, place, to, timeOf(startedAt)!, actor, reason ?? ''].map(visible);
  });
  return table([['ID', 'ENVIRONMENT', 'STATE', 'STAGE', 'VERSION', 'STARTED', 'BY', 'WHY'], ...rows]);
}
