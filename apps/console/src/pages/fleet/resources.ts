import { referenceIn, typeNamed } from '../../data/search.ts';
import { paged, type Page } from '../../page.ts';
import { html, wrappable, type Html } from '../../view/html.ts';
import { link } from '../../view/links.ts';
import { heading, pager, searchBox, searchLink, table, tally } from '../../view/parts.ts';

export const classesPage: Page = async (visit) => {
  const { q } = visit.query;
  const search = referenceIn(q ?? '')?.title ?? q;
  const classes = await paged(visit, async (window) => {
    const { rows, total } = await visit.store.resources.list({ type: 'Class', search }, window);
    return { rows: rows.map(({ title, nodes }) => ({ name: title.toLowerCase(), nodes })), total };
  });
  return {
    title: 'Classes',
    data: classes,
    body: () =>
      html`${heading('Classes', searchBox(visit, 'Name'))}
      ${table(classes.rows, q ? 'No class matches.' : 'No catalog has been compiled yet.', [
        { heading: 'Class', cell: ({ name }) => searchLink(`class:${name}`, wrappable(name)) },
        { heading: 'Nodes', style: 'number', cell: ({ nodes }) => tally(nodes) },
      ])}
      ${pager(visit, classes)}`,
  };
};

export const resourcesPage: Page = async (visit) => {
  const { store, query } = visit;
  const reference = referenceIn(query.q ?? '');
  const type = reference?.type ?? (query.type && typeNamed(query.type));
  const search = reference?.title ?? query.q;
  const resources = await paged(visit, (window) => store.resources.list({ type, search }, window));
  const types = await store.resources.types();
  const typeLink = (name: string | undefined): Html =>
    name === (type || undefined)
      ? html`<b>${name ?? 'All'}</b>`
      : html`<a href="${link(['resources'], { type: name, q: search })}">${name ?? 'All'}</a>`;
  const asQuery = (row: { type: string; title: string }): string =>
    `resources[certname, file, line, parameters] { type = ${JSON.stringify(row.type)} and title = ${JSON.stringify(row.title)} }`;
  return {
    title: 'Resources',
    data: { types, ...resources },
    body: () =>
      html`${heading('Resources', searchBox(visit, 'Type, title or File[/x]'))}
        <nav aria-label="Types"><p class="links">${[undefined, ...types].map(typeLink)}</p></nav>
        ${table(resources.rows, type || search ? 'No resource matches.' : 'No catalog has been compiled yet.', [
          {
            heading: 'Resource',
            cell: (row) => searchLink(`${row.type}['${row.title}']`, wrappable(`${row.type}[${row.title}]`)),
          },
          { heading: 'Nodes', style: 'number', cell: ({ nodes }) => tally(nodes) },
          {
            heading: 'By node',
            style: 'number',
            cell: (row) => html`<a href="${link(['query'], { q: asQuery(row) })}">compare</a>`,
          },
        ])}
        ${pager(visit, resources)}`,
  };
};
