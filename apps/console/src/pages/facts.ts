import { fieldsOf, isFields, type Fields } from '@bunraku/store/light';
import { redact } from '../data/secrets.ts';
import { searched } from '../page.ts';
import { age } from '../view/format.ts';
import { html, wrappable } from '../view/html.ts';
import { pager, searchBox, table, valueText } from '../view/parts.ts';
import { nodeTab } from './node-frame.ts';

/** Structured facts as dotted names, in alphabetical order. */
function leaves(facts: Fields, prefix = ''): { name: string; value: unknown }[] {
  return Object.keys(facts)
    .sort()
    .flatMap((key) => {
      const value = facts[key];
      const nested = isFields(value) && Object.keys(value).length > 0;
      return nested ? leaves(value, `${prefix}${key}.`) : [{ name: prefix + key, value }];
    });
}

export const factsPage = nodeTab('Facts', async (visit, node) => {
  const stored = await visit.store.nodes.facts(node.name);
  const document = fieldsOf(JSON.parse(stored?.document ?? '{}'));
  const all = leaves(fieldsOf(redact(isFields(document.values) ? document.values : document)));
  const facts = await searched(visit, all, ({ name, value }) => `${name} ${valueText(value)}`);
  const receivedAt = stored?.receivedAt ?? null;
  return {
    data: { receivedAt, ...facts },
    body: () =>
      html`<div class="heading">
          <p class="quiet">Received: ${age(receivedAt, visit.store.now())}</p>
          ${searchBox(visit, 'Name or value')}
        </div>
        ${table(facts.rows, stored ? 'No fact matches.' : 'This node has sent no facts.', [
          { heading: 'Fact', style: 'lead', cell: (fact) => wrappable(fact.name) },
          { heading: 'Value', cell: (fact) => html`<code>${valueText(fact.value)}</code>` },
        ])}
        ${pager(visit, facts)}`,
  };
});
