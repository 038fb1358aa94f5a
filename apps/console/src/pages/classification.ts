import { fieldsOf, textOf } from '@bunraku/store/light';
import { redact } from '../data/secrets.ts';
import { html } from '../view/html.ts';
import { parameterList, table, valueText } from '../view/parts.ts';
import { nodeTab } from './node-frame.ts';

const ORIGINS = {
  stored: 'From the entry stored for this node, which wins over the classifier.',
  classifier: 'As the classifier gave it for the last catalog.',
  manifests: 'No classifier has spoken for this node, so the manifests alone classify it.',
};

export const classificationPage = nodeTab('Classes', async ({ store }, node) => {
  const stored = await store.classifications.get(node.name);
  const text = stored ?? (await store.nodes.lastClassification(node.name));
  const origin = stored ? 'stored' : text ? 'classifier' : 'manifests';
  const document = fieldsOf(JSON.parse(text ?? '{}'));
  const environment = textOf(document.environment);
  const classes = Object.entries(fieldsOf(document.classes)).map(([name, given], index) => {
    return { position: index + 1, name, parameters: fieldsOf(redact(given)) };
  });
  const parameters = fieldsOf(redact(document.parameters));
  return {
    data: { origin, environment, classes, parameters },
    body: () =>
      html`<p class="quiet">${ORIGINS[origin]} ${environment && `It chooses the environment ${environment}.`}</p>
        ${
          text &&
          html`<h2>Classes, in the order evaluated</h2>
            ${table(classes, 'It lists no classes.', [
              { heading: '#', style: 'number index', cell: (entry) => entry.position },
              { heading: 'Class', style: 'lead', cell: (entry) => entry.name },
              { heading: 'Parameters', cell: (entry) => parameterList(entry.parameters) },
            ])}
            <h2>Top-scope variables</h2>
            ${table(Object.entries(parameters), 'It sets no variables.', [
              { heading: 'Variable', style: 'lead', cell: ([name]) => name },
              { heading: 'Value', cell: ([, value]) => html`<code>${valueText(value)}</code>` },
            ])}`
        }`,
  };
});
