import type { NodeState } from '@bunraku/store';
import { paged, type Page } from '../page.ts';
import { age, formatCount, formatSeconds } from '../view/format.ts';
import { html, type Html } from '../view/html.ts';
import { link } from '../view/links.ts';
import { badge, nodeLink, pager, searchBox, STATE_LABELS, table, tally } from '../view/parts.ts';

const STATES = Object.keys(STATE_LABELS) as NodeState[];

export const nodesPage: Page = async (visit) => {
  const { store, query } = visit;
  const fleet = store.fleet(visit.staleAfter);
  const state = STATES.find((known) => known === query.state);
  if (query.state && !state) return undefined;
  const counts = await fleet.countByState(query.q);
  const nodes = await paged(visit, (window) => fleet.list({ search: query.q, state }, window));

  const tile = (target: NodeState | undefined, label: string, count: number): Html =>
    html`<a
      class="tile ${count > 0 ? target : 'none'}"
      href="${link([], { q: query.q, state: target })}"
      aria-current="${String(target === state)}"
      ><b>${formatCount(count)}</b>${label}</a
    >`;
  const total = STATES.reduce((sum, known) => sum + counts[known], 0);

  return {
    title: 'Nodes',
    data: { counts, ...nodes },
    body: () =>
      html`<div class="heading">
          <h1>Nodes</h1>
          ${searchBox(visit, 'Name or environment')}
        </div>
        <nav class="tiles" aria-label="States">
          ${tile(undefined, 'All', total)}${STATES.map((known) => tile(known, STATE_LABELS[known], counts[known]))}
        </nav>
        ${table(nodes.rows, query.q || state ? 'No node matches.' : 'No node has been in touch yet.', [
          { heading: 'Node', cell: (node) => nodeLink(node.name) },
          { heading: 'State', style: 'tight', cell: (node) => badge(node.state) },
          { heading: 'Environment', style: 'optional', cell: (node) => node.environment },
          {
            heading: 'Last run',
            style: 'tight',
            cell({ latestReport, reportedAt }) {
              const when = age(reportedAt, store.now());
              return latestReport ? html`<a href="${link(['reports', latestReport])}">${when}</a>` : when;
            },
          },
          {
            heading: 'Took',
            style: 'number optional',
            cell: ({ seconds }) => (seconds === null ? tally(null) : formatSeconds(seconds)),
          },
          { heading: 'Resources', style: 'number optional', cell: (node) => tally(node.resources) },
          { heading: 'Changed', style: 'number optional', cell: (node) => tally(node.changed, 'changed') },
          { heading: 'Failed', style: 'number optional', cell: (node) => tally(node.failed, 'failed') },
        ])}
        ${pager(visit, nodes)}`,
  };
};
