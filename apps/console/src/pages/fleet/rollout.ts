import type { NodeState, Rollout, RolloutCount, RolloutNode, RolloutNodeState, RolloutState } from '@bunraku/store';
import { redactMessage } from '../../data/secrets.ts';
import { searched, type Page } from '../../page.ts';
import { age, formatCount } from '../../view/format.ts';
import { folded, html, wrappable, type Content, type Html } from '../../view/html.ts';
import { link } from '../../view/links.ts';
import { alert, details, label, nodeLink, pager, searchBox, table, tally } from '../../view/parts.ts';

const STATES: Readonly<Record<RolloutState, [NodeState, string]>> = {
  running: ['changed', 'Running'],
  paused: ['stale', 'Paused'],
  'turning-back': ['failed', 'Turning back'],
  done: ['unchanged', 'Done'],
  'turned-back': ['failed', 'Turned back'],
};

const NODE_STATES: Readonly<Record<RolloutNodeState, [NodeState, string]>> = {
  unchanged: ['unreported', 'Unaffected'],
  waiting: ['unreported', 'Waiting'],
  preparing: ['changed', 'Preparing'],
  moving: ['changed', 'Moving'],
  passed: ['unchanged', 'Passed'],
  skipped: ['stale', 'Skipped'],
  untouched: ['unreported', 'Untouched'],
  undoing: ['changed', 'Undoing'],
  awaited: ['stale', 'Undoes on its return'],
  restoring: ['changed', 'Restoring'],
  'rolled-back': ['cached', 'Rolled back'],
  'left-to-catalog': ['stale', 'Left to the old catalog'],
};

/** A node in one of these has had its turn. */
const SETTLED: readonly RolloutNodeState[] = ['passed', 'skipped', 'rolled-back', 'left-to-catalog'];

export const rolloutBadge = (state: RolloutState): Html => label(...STATES[state]);

export type ShownRollout = Omit<Rollout, 'rules'>;

/** Its rules have the check's command, which may hold a secret. */
export const shownRollout = ({ rules: _rules, reason, ...rest }: Rollout): ShownRollout => ({
  ...rest,
  reason: reason && redactMessage(reason),
});

const shownNode = (node: RolloutNode): RolloutNode => ({
  ...node,
  detail: node.detail && redactMessage(node.detail),
  leftovers: node.leftovers.map((left) => ({ ...left, reason: redactMessage(left.reason) })),
});

const sum = (counts: readonly RolloutCount[]): number => counts.reduce((total, { nodes }) => total + nodes, 0);

function stageTable(counts: readonly RolloutCount[]): Html {
  const stages = [...new Set(counts.flatMap(({ stage }) => stage ?? []))].sort((a, b) => a - b);
  const of = (stage: number): RolloutCount[] => counts.filter((count) => count.stage === stage);
  function progress(stage: number): Html {
    const [done, all] = [sum(of(stage).filter(({ state }) => SETTLED.includes(state))), sum(of(stage))];
    return html`<progress value="${done}" max="${all}" aria-label="Stage ${stage}"></progress>${formatCount(done)} of
      ${formatCount(all)}`;
  }
  const states = (stage: number): Content =>
    of(stage).map(({ state, nodes }) => [
      label(NODE_STATES[state][0], `${formatCount(nodes)} ${NODE_STATES[state][1].toLowerCase()}`),
      ' ',
    ]);
  return table(stages, 'The new version changes no node.', [
    { heading: 'Stage', style: 'number index', cell: (stage) => stage },
    { heading: 'Progress', style: 'lead', cell: progress },
    { heading: 'Nodes', cell: states },
  ]);
}

const notes = ({ detail, leftovers }: RolloutNode): Content => [
  detail && folded(detail),
  leftovers.map(({ resource, reason }) => html`<div><b>Not undone:</b> ${wrappable(resource)} ${folded(reason)}</div>`),
];

export const rolloutPage: Page = async (visit) => {
  const { store, segments } = visit;
  const found = /^\d{1,15}$/.test(segments[1]!) ? await store.rollouts.get(Number(segments[1])) : undefined;
  if (!found) return undefined;
  const rollout = shownRollout(found);
  const { id, environment, state, reason, endedAt } = rollout;
  const counts = await store.rollouts.counts(id);
  const rank = (node: RolloutNode): number => (node.detail || node.leftovers.length > 0 ? 0 : (node.stage ?? 1e6));
  const all = (await store.rollouts.nodes(id)).map(shownNode).sort((a, b) => rank(a) - rank(b));
  const nodes = await searched(visit, all, (node) => `${node.node} ${NODE_STATES[node.state][1]} ${node.detail ?? ''}`);
  const isStalled = endedAt === null && state !== 'paused' && !rollout.isDriven;
  return {
    title: `Rollout ${id}`,
    data: { rollout, counts, ...nodes },
    body: () =>
      html`<h1>
          Rollout ${id} of <a href="${link(['deploys', environment])}">${environment}</a> ${rolloutBadge(state)}
        </h1>
        ${reason && alert('Why it stopped', folded(reason))}
        ${isStalled && html`<p class="quiet">No server is at work on it just now.</p>`}
        ${details([
          ['From', folded(rollout.from)],
          ['To', folded(rollout.to)],
          ['By', rollout.actor],
          ['Started', age(rollout.startedAt, store.now())],
          ['Ended', endedAt !== null && age(endedAt, store.now())],
          ['Unaffected nodes', tally(sum(counts.filter((count) => count.state === 'unchanged')))],
        ])}
        ${stageTable(counts)}
        <div class="heading">
          <h2>Nodes</h2>
          ${searchBox(visit, 'Name, state or reason')}
        </div>
        ${table(nodes.rows, 'No node matches.', [
          { heading: 'Stage', style: 'number index', cell: (node) => tally(node.stage) },
          { heading: 'Node', style: 'lead stacked', cell: (node) => nodeLink(node.node) },
          { heading: 'State', style: 'stacked', cell: (node) => [label(...NODE_STATES[node.state]), ' ', notes(node)] },
        ])}
        ${pager(visit, nodes)}`,
  };
};
