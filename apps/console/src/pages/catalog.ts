import { fieldsOf, itemsOf, numberOf, textOf } from '@bunraku/store/light';
import { splitParameters } from '../data/secrets.ts';
import { searched } from '../page.ts';
import { formatCount } from '../view/format.ts';
import { html, wrappable } from '../view/html.ts';
import { pager, parameterList, place, searchBox, table } from '../view/parts.ts';
import { nodeTab } from './node-frame.ts';

export const catalogPage = nodeTab('Catalog', async (visit, node) => {
  const stored = await visit.store.nodes.catalog(node.name);
  const catalog = fieldsOf(stored && JSON.parse(stored));
  const all = itemsOf(catalog.resources)
    .map(fieldsOf)
    .map((resource) => {
      const { shown, hidden } = splitParameters(fieldsOf(resource.parameters), itemsOf(resource.sensitive_parameters));
      return {
        reference: `${textOf(resource.type)}[${textOf(resource.title)}]`,
        file: textOf(resource.file),
        line: numberOf(resource.line),
        tags: itemsOf(resource.tags).map(textOf),
        parameters: shown,
        hiddenParameters: hidden,
      };
    });
  const resources = await searched(visit, all, ({ reference, file, tags }) => [reference, file, ...tags].join(' '));
  const version = textOf(catalog.version);
  return {
    data: { version, classes: itemsOf(catalog.classes), ...resources },
    body: () =>
      html`<div class="heading">
          <p class="quiet">
            ${stored && `Version ${version}, ${formatCount(all.length)} resources. Values that could be secrets are hidden.`}
          </p>
          ${searchBox(visit, 'Type, title, tag or file')}
        </div>
        ${table(resources.rows, stored ? 'No resource matches.' : 'No catalog has been compiled for this node.', [
          { heading: 'Resource', style: 'half', cell: (row) => [wrappable(row.reference), place(row.file, row.line)] },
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
