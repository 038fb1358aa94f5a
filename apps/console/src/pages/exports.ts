import type { ExportListing } from '@bunraku/store';
import { paged, type Page } from '../page.ts';
import { formatCount } from '../view/format.ts';
import { html, wrappable, type Content } from '../view/html.ts';
import { link } from '../view/links.ts';
import { nodeLink, pager, searchBox, table } from '../view/parts.ts';

function collectorsOf({ collectors, collectorCount }: ExportListing): Content {
  if (collectorCount === 0) return html`<span class="quiet">nobody</span>`;
  const more = collectorCount - collectors.length;
  return [
    collectors.map((name, index) => [index > 0 && ', ', nodeLink(name)]),
    more > 0 && ` and ${formatCount(more)} more`,
  ];
}

export const exportsPage: Page = async (visit) => {
  const { q: search, exporter, collector } = visit.query;
  const exports = await paged(visit, (window) => visit.store.exports.list({ search, exporter, collector }, window));
  const narrowed = exporter || collector;
  return {
    title: 'Exports',
    data: exports,
    body: () =>
      html`<div class="heading">
          <h1>Exports</h1>
          ${searchBox(visit, 'Type, title or exporter')}
        </div>
        ${
          narrowed &&
          html`<p class="quiet">
            Only
            those${exporter && [' exported by ', nodeLink(exporter)]}${collector && [' collected by ', nodeLink(collector)]}.
            <a href="${link(['exports'])}">Show all</a>
          </p>`
        }
        ${table(exports.rows, search || narrowed ? 'No export matches.' : 'No node exports anything.', [
          { heading: 'Resource', cell: ({ type, title }) => wrappable(`${type}[${title}]`) },
          { heading: 'Exported by', cell: (row) => nodeLink(row.exporter) },
          { heading: 'Collected by', cell: collectorsOf },
        ])}
        ${pager(visit, exports)}`,
  };
};
