import { storedCatalog } from '../../data/catalog.ts';
import { searched } from '../../page.ts';
import { formatCount } from '../../view/format.ts';
import { html } from '../../view/html.ts';
import { pager, parameterList, place, resourceLink, searchBox, table } from '../../view/parts.ts';
import { nodeTab } from './frame.ts';

export const catalogPage = nodeTab('Catalog', async (visit, node) => {
  const stored = await storedCatalog(visit.store, node.name);
  const { version, classes = [], resources: all = [] } = stored ?? {};
  const resources = await searched(visit, all, ({ reference, file, tags }) => [reference, file, ...tags].join(' '));
  return {
    data: { version, classes, ...resources },
    body: () =>
      html`<div class="heading">
          <p class="quiet">
            ${stored && `Version ${version}, ${formatCount(all.length)} resources. A resource's own page opens the hidden values.`}
          </p>
          ${searchBox(visit, 'Type, title, tag or file')}
        </div>
        ${table(resources.rows, stored ? 'No resource matches.' : 'No catalog has been compiled for this node.', [
          {
            heading: 'Resource',
            style: 'half',
            cell: (row) => [resourceLink(node.name, row.reference), place(row.file, row.line)],
          },
          {
            heading: 'Parameters',
            cell: ({ parameters, hiddenParameters: hidden }) => [
              parameterList(parameters),
              hidden.length > 0 && html`<div class="place">Hidden: ${hidden.join(', ')}</div>`,
            ],
          },
        ])}
        ${pager(visit, resources)}`,
  };
});
