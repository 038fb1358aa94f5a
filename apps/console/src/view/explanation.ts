import type { ChainStep, Explanation, Neighbour } from '@bunraku/preview/explain';
import { CAUSES, ORIGINS, REALIZERS, reasonOf } from '@bunraku/preview/words';
import type { Place } from '@bunraku/values';
import { folded, html, type Content, type Html } from './html.ts';
import { nodeLink, place, resourceLink, table } from './parts.ts';

const STATUSES: Readonly<Record<Explanation['status'], string>> = {
  'in-catalog': 'It is in the catalog.',
  'exported-only': 'It is only exported, for other nodes.',
  virtual: 'It is virtual, and nothing realizes it.',
};

const at = (where: Place | undefined): Content => place(where?.file, where?.line);

const causeOf = (step: ChainStep): Content => [
  step.exporter
    ? ['exported by ', nodeLink(step.exporter)]
    : step.exported
      ? 'exported by this node'
      : CAUSES[step.cause],
  at(step.place),
  step.realizedBy && [html`<div>realized by ${REALIZERS[step.realizedBy]}</div>`, at(step.realizedAt)],
];

export function explanationOf(explanation: Explanation): Html {
  const { node, environment, status, chain, parameters, queries, waitsFor, comesBefore } = explanation;
  const neighbours = (title: string, rows: readonly Neighbour[], refreshNote: string): Content =>
    rows.length > 0 &&
    html`<h2>${title}</h2>
      ${table(rows, '', [
        {
          heading: 'Resource',
          style: 'half',
          cell: (row) => [resourceLink(node, row.resource), row.refresh && refreshNote],
        },
        { heading: 'Why', cell: (row) => [reasonOf(row), row.through && `, as part of ${row.through}`, at(row.place)] },
      ])}`;
  return html`<p class="quiet">Compiled just now, in ${environment}. ${STATUSES[status]}</p>
    <h2>Comes from</h2>
    ${table(chain, '', [
      { heading: 'Resource', style: 'half', cell: (step) => resourceLink(node, step.resource) },
      { heading: 'How', cell: causeOf },
    ])}
    <h2>Parameters</h2>
    ${table(parameters, 'It has no parameters.', [
      { heading: 'Parameter', style: 'stacked', cell: ({ name }) => html`<b>${name}</b>` },
      { heading: 'Value', style: 'half stacked', cell: ({ value }) => value && folded(value) },
      { heading: 'From', cell: ({ origin, places }) => [ORIGINS[origin], places.map(at)] },
    ])}
    ${
      queries.length > 0 &&
      html`<h2>Queries</h2>
        ${table(queries, '', [
          { heading: 'Query', cell: (row) => [folded(row.query), at(row.place)] },
          { heading: 'Rows', style: 'number', cell: (row) => row.rows },
        ])}`
    }
    ${neighbours('Waits for', waitsFor, ', which refreshes it')}
    ${neighbours('Comes before', comesBefore, ', and refreshes it')}`;
}
