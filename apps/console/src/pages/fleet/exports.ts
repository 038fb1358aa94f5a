import type { ExportListing } from '@bunraku/store';
import { searchOrReference } from '../../data/search.ts';
import { paged, type Page } from '../../page.ts';
import { formatCount } from '../../view/format.ts';
import { html, wrappable, type Content } from '../../view/html.ts';
import { link } from '../../view/links.ts';
import { heading, nodeLink, pager, resourceLink, searchBox, table } from '../../view/parts.ts';

function collectorsOf({ id, collectors, collectorCount }: ExportListing): Content {
  if (collectorCount === 0) return html`<span class="quiet">nobody</span>`;
  const more = collectorCount - collectors.length;
  return [
    collectors.map((name, index) => [index > 0 && ', ', nodeLink(name)]),
    more > 0 && html` and <a href="${link(['exports', id])}">${formatCount(more)} more</a>`,
  ];
}

export const exportsPage: Page = async (visit) => {
  const { q: search, exporter, collector } = visit.query;
  const exports = await paged(visit, (window) =>
    visit.store.exports.list({ ...searchOrReference(search), exporter, collector }, window),
  );
  const narrowed = exporter || collector;
  return {
    title: 'Exports',
    data: exports,
    body: () =>
      html`${heading('Exports', searchBox(visit, 'Type, title or exporter'))}
      ${
        narrowed &&
        html`<p class="quiet">
          Only
          those${exporter && [' exported by ', nodeLink(exporter)]}${collector && [' collected by ', nodeLink(collector)]}.
          <a href="${link(['exports'])}">Show all</a>
        </p>`
      }
      ${table(exports.rows, search || narrowed ? 'No export matches.' : 'No node exports anything.', [
        { heading: 'Resource', cell: (row) => resourceLink(row.exporter, `${row.type}[${row.title}]`) },
        { heading: 'Exported by', cell: (row) => nodeLink(row.exporter) },
        { heading: 'Collected by', cell: collectorsOf },
      ])}
      ${pager(visit, exports)}`,
  };
};

export const collectorsPage: Page = async (visit) => {
  const { exports } = visit.store;
  const [found] = (await exports.list({ id: visit.segments[1] }, { offset: 0, limit: 1 })).rows;
  if (!found) return undefined;
  const { id, type, title, exporter } = found;
  const collectors = await paged(visit, async (window) => {
    const { rows, total } = await exports.collectors(id, window);
    return { rows: rows.map((collector) => ({ collector })), total };
  });
  return {
    title: `Collectors of ${type}[${title}]`,
    data: { type, title, exporter, ...collectors },
    body: () =>
      html`<h1>${wrappable(`${type}[${title}]`)}</h1>
        <p class="quiet">Exported by ${nodeLink(exporter)}.</p>
        ${table(collectors.rows, 'No node collects it.', [{ heading: 'Collected by', cell: (row) => nodeLink(row.collector) }])}
        ${pager(visit, collectors)}`,
  };
};
