import { fieldsOf, isFields, type Fields } from '@bunraku/store/light';
import { dotted } from '../../data/search.ts';
import { redact } from '../../data/secrets.ts';
import { plainValue, valueText } from '../../data/values.ts';
import { searched } from '../../page.ts';
import { age } from '../../view/format.ts';
import { html, wrappable } from '../../view/html.ts';
import { link } from '../../view/links.ts';
import { factValue, pager, searchBox, table } from '../../view/parts.ts';
import { nodeTab } from './frame.ts';

/** Structured facts as dotted names, in alphabetical order. */
function leaves(facts: Fields, above: string[] = []): { name: string; path: string[]; value: unknown }[] {
  return Object.keys(facts)
    .sort()
    .flatMap((key) => {
      const value = facts[key];
      const nested = isFields(value) && Object.keys(value).length > 0;
      const path = [...above, key];
      return nested ? leaves(value, path) : [{ name: path.join('.'), path, value }];
    });
}

export const factsPage = nodeTab('Facts', async (visit, node) => {
  const stored = await visit.store.nodes.facts(node.name);
  const document = fieldsOf(plainValue(stored?.document ?? '{}'));
  const all = leaves(fieldsOf(redact(isFields(document.values) ? document.values : document)));
  const facts = await searched(visit, all, ({ name, value }) => `${name}=${valueText(value)}`);
  const receivedAt = stored?.receivedAt ?? null;
  return {
    data: { receivedAt, ...facts },
    body: () =>
      html`<div class="heading">
          <p class="quiet">Received: ${age(receivedAt, visit.store.now())}</p>
          ${searchBox(visit, 'Name or value')}
        </div>
        ${table(facts.rows, stored ? 'No fact matches.' : 'This node has sent no facts.', [
          {
            heading: 'Fact',
            style: 'lead',
            cell: ({ name, path }) => html`<a href="${link(['facts', dotted(path)])}">${wrappable(name)}</a>`,
          },
          { heading: 'Value', cell: ({ path, value }) => factValue(dotted(path), value) },
        ])}
        ${pager(visit, facts)}`,
  };
});
