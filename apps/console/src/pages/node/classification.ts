import type { NodeOverview, Store } from '@bunraku/store';
import { fieldsOf, textOf } from '@bunraku/store/light';
import { storedCatalog } from '../../data/catalog.ts';
import { typeNamed } from '../../data/search.ts';
import { redact } from '../../data/secrets.ts';
import { plainValue, valueText } from '../../data/values.ts';
import { folded, html, wrappable, type Html } from '../../view/html.ts';
import { parameterList, resourceLink, searchLink, table } from '../../view/parts.ts';
import { nodeTab } from './frame.ts';

const ORIGINS = {
  stored: 'From the entry stored for this node, which wins over the classifier.',
  classifier: 'As the classifier gave it for the last catalog.',
  failed: 'As the classifier gave it for the last compile, which failed.',
  manifests: 'No classifier had a part in the last catalog, so the manifests alone classify this node.',
  unknown: 'No answer of a classifier is on record.',
};

async function classificationOf(store: Store, node: NodeOverview): Promise<[keyof typeof ORIGINS, string?]> {
  const stored = await store.classifications.get(node.name);
  if (stored) return ['stored', stored];
  const failure = await store.nodes.lastFailure(node.name);
  if (failure?.classification && failure.at > (node.compiledAt ?? 0)) return ['failed', failure.classification];
  const last = await store.nodes.lastClassification(node.name);
  if (last) return ['classifier', last];
  return [node.compiledAt === null ? 'unknown' : 'manifests'];
}

async function declaredClasses(store: Store, node: string): Promise<string[]> {
  const resources = (await storedCatalog(store, node))?.resources ?? [];
  const names = resources.flatMap(({ reference }) => /^Class\[(.*)\]$/.exec(reference)?.[1]?.toLowerCase() ?? []);
  return names.filter((name) => name !== 'settings' && name !== 'main');
}

const classLink = (name: string): Html => searchLink(`class:${name}`, wrappable(name));

export const classificationPage = nodeTab('Classes', async ({ store }, node) => {
  const [origin, text] = await classificationOf(store, node);
  const document = fieldsOf(plainValue(text ?? '{}'));
  const environment = textOf(document.environment);
  const classes = Object.entries(fieldsOf(document.classes)).map(([name, given], index) => {
    return { position: index + 1, name, parameters: fieldsOf(redact(given)) };
  });
  const parameters = fieldsOf(redact(document.parameters));
  const declared = await declaredClasses(store, node.name);
  return {
    data: { origin, environment, classes, parameters, declared },
    body: () =>
      html`<p class="quiet">${ORIGINS[origin]} ${environment && `It chooses the environment ${environment}.`}</p>
        ${
          text &&
          html`<h2>The classifier's classes, as it lists them</h2>
            ${table(classes, 'It lists no classes.', [
              { heading: '#', style: 'number index', cell: (entry) => entry.position },
              { heading: 'Class', style: 'lead', cell: (entry) => classLink(entry.name) },
              { heading: 'Parameters', cell: (entry) => parameterList(entry.parameters) },
            ])}
            <h2>Top-scope variables</h2>
            ${table(Object.entries(parameters), 'It sets no variables.', [
              { heading: 'Variable', style: 'lead', cell: ([name]) => name },
              { heading: 'Value', cell: ([, value]) => folded(valueText(value)) },
            ])}`
        }
        <h2>All classes of the last catalog, in the order declared</h2>
        ${table(
          declared,
          node.compiledAt === null ? 'No catalog has been compiled for this node.' : 'It has no classes.',
          [
            { heading: 'Class', cell: classLink },
            { heading: 'On this node', cell: (name) => resourceLink(node.name, `Class[${typeNamed(name)}]`) },
          ],
        )}`,
  };
});
