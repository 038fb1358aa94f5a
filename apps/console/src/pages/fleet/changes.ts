import type { ChangeGroup, Happening } from '@bunraku/store';
import { searchOrReference } from '../../data/search.ts';
import { redactMessage } from '../../data/secrets.ts';
import { paged, type Page } from '../../page.ts';
import { age, formatCount } from '../../view/format.ts';
import { folded, html, wrappable, type Html } from '../../view/html.ts';
import { link } from '../../view/links.ts';
import { heading, nodeLink, outcome, pager, searchBox, table } from '../../view/parts.ts';
import { wording } from '../../view/wording.ts';

const FILTERS = [
  [undefined, 'All'],
  ['failure', 'Failed'],
  ['success', 'Changed'],
  ['noop', 'Would change'],
  ['skipped', 'Skipped'],
] as const;

const subjectOf = ({ type, title }: Happening): string => (type ? `${type}[${title}]` : 'The run as a whole');

const redacted = (group: ChangeGroup): ChangeGroup => ({
  ...group,
  message: redactMessage(group.message),
});

const nodesOf = ({ status, type, title, property, nodes }: ChangeGroup): Html =>
  html`<a href="${link(['changes', status], { type, title, property })}">${formatCount(nodes)}</a>`;

export const changesPage: Page = async (visit) => {
  const { q, status } = visit.query;
  const groups = await paged(visit, async (window) => {
    const { rows, total } = await visit.store.changes.groups({ ...searchOrReference(q), status }, window);
    return { rows: rows.map(redacted), total };
  });
  const tabs = FILTERS.map(
    ([target, name]) =>
      html`<a href="${link(['changes'], { q, status: target })}" aria-current="${String(target === status)}"
        >${name}</a
      >`,
  );
  return {
    title: 'Changes',
    data: groups,
    body: () =>
      html`${heading('Changes in the latest runs', searchBox(visit, 'Resource or message'))}
        <nav class="tabs" aria-label="Outcomes">${tabs}</nav>
        ${table(groups.rows, q || status ? 'Nothing matches.' : 'The latest runs found everything in sync.', [
          { heading: 'Outcome', style: 'tight index', cell: (group) => outcome(group.status) },
          { heading: 'Resource', style: 'lead stacked', cell: (group) => wrappable(subjectOf(group)) },
          {
            heading: 'Change',
            style: 'stacked',
            cell: (group) => [
              group.property && html`<b>${group.property}</b> `,
              folded(wording({ ...group, resource: subjectOf(group) })),
              !group.isAlike && html`<div class="place">On one of the nodes; the message differs among them.</div>`,
            ],
          },
          { heading: 'Nodes', style: 'number', cell: nodesOf },
        ])}
        ${pager(visit, groups)}`,
  };
};

export const changeNodesPage: Page = async (visit) => {
  const { store, query, segments } = visit;
  const { type = '', title = '', property = '' } = query;
  const happening = { status: segments[1]!, type, title, property };
  const nodes = await paged(visit, async (window) => {
    const { rows, total } = await store.changes.nodes(happening, window);
    return { rows: rows.map((row) => ({ ...row, message: redactMessage(row.message) })), total };
  });
  return {
    title: subjectOf(happening),
    data: { ...happening, ...nodes },
    body: () =>
      html`${heading([wrappable(subjectOf(happening)), ` ${property} `, outcome(happening.status)], undefined)}
      ${table(nodes.rows, 'No latest run has it any more.', [
        {
          heading: 'Run',
          style: 'tight index',
          cell: (row) => html`<a href="${link(['reports', row.report])}">${age(row.receivedAt, store.now())}</a>`,
        },
        { heading: 'Node', style: 'lead stacked', cell: (row) => nodeLink(row.node) },
        { heading: 'Message', style: 'stacked', cell: (row) => folded(row.message) },
      ])}
      ${pager(visit, nodes)}`,
  };
};
