import { findFact, valuesOf } from '../../data/facts.ts';
import { dotted } from '../../data/search.ts';
import { valueText } from '../../data/values.ts';
import { paged, searched, type Page } from '../../page.ts';
import { bars } from '../../view/charts.ts';
import { formatCount } from '../../view/format.ts';
import { html, wrappable, type Html } from '../../view/html.ts';
import { link } from '../../view/links.ts';
import { factValue, heading, pager, searchBox, table, tally } from '../../view/parts.ts';

const factLink = (path: readonly string[]): Html =>
  html`<a href="${link(['facts', dotted(path)])}">${wrappable(path.join('.'))}</a>`;

export const factNamesPage: Page = async (visit) => {
  const { store, query } = visit;
  const names = await paged(visit, (window) => store.facts.names(query.q ?? '', window));
  const inner = query.q?.includes('.') ? await findFact(store, query.q) : undefined;
  return {
    title: 'Facts',
    data: names,
    body: () =>
      html`${heading('Facts', searchBox(visit, 'Name'))}
      ${
        inner && names.total === 0
          ? html`<p class="card empty">${factLink(inner.path)}</p>`
          : table(names.rows, query.q ? 'No fact matches.' : 'No node has sent facts.', [
              { heading: 'Fact', cell: ({ name }) => factLink([name]) },
              { heading: 'Nodes', style: 'number', cell: ({ nodes }) => tally(nodes) },
            ])
      }
      ${pager(visit, names)}`,
  };
};

/** A hash is shown by its keys, each of which has such a page. */
export const factValuesPage: Page = async (visit) => {
  const fact = await findFact(visit.store, visit.segments[1]!);
  if (!fact) return undefined;
  const { path, keys } = fact;
  const name = dotted(path);
  if (keys.length > 0) {
    const parts = await searched(
      visit,
      keys.map((key) => ({ key })),
      ({ key }) => key,
    );
    return {
      title: name,
      data: { name, ...parts },
      body: () =>
        html`${heading(name, searchBox(visit, 'Key'))}
        ${table(parts.rows, 'No key matches.', [{ heading: 'Fact', cell: ({ key }) => factLink([...path, key]) }])}
        ${pager(visit, parts)}`,
    };
  }
  const all = (await valuesOf(visit.store, fact)).map(({ value, nodes }) => ({ value, nodes: nodes.length }));
  const holders = all.reduce((sum, { nodes }) => sum + nodes, 0);
  const values = await searched(visit, all, ({ value }) => valueText(value));
  return {
    title: name,
    data: { name, nodes: holders, ...values },
    body: () =>
      html`${heading(name, searchBox(visit, 'Value'))}
        <p class="quiet">
          Nodes: ${formatCount(holders)}. Different values: ${formatCount(all.length)}.
          <a href="${link([], { columns: name })}">List it by node</a>
        </p>
        <div class="charts">
          ${bars(
            'Nodes by value',
            all.map(({ value, nodes }) => [valueText(value), nodes]),
            formatCount,
          )}
        </div>
        ${table(values.rows, all.length > 0 ? 'No value matches.' : 'No active node has this fact.', [
          { heading: 'Value', cell: ({ value }) => factValue(name, value) },
          { heading: 'Nodes', style: 'number', cell: ({ nodes }) => tally(nodes) },
          { heading: 'Share', style: 'number', cell: ({ nodes }) => `${((100 * nodes) / holders).toFixed(1)}%` },
        ])}
        ${pager(visit, values)}`,
  };
};
