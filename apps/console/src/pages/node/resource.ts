import type { Explanation } from '@bunraku/preview/explain';
import { isSecretName } from '@bunraku/preview/secret-names';
import { storedCatalog } from '../../data/catalog.ts';
import { equalling, referenceIn } from '../../data/search.ts';
import { redactContent, REDACTED } from '../../data/secrets.ts';
import { attempt } from '../../page.ts';
import { explanationOf } from '../../view/explanation.ts';
import { folded, html } from '../../view/html.ts';
import { link } from '../../view/links.ts';
import { alert, details, nodeLink, parameterList, place, searchLink } from '../../view/parts.ts';
import { nodeTab } from './frame.ts';

const screened = (explanation: Explanation): Explanation => ({
  ...explanation,
  parameters: explanation.parameters.map((parameter) => {
    const { name, value } = parameter;
    const isSecret = isSecretName(name) && value !== 'true' && value !== 'false';
    return { ...parameter, value: value && (isSecret ? REDACTED : redactContent(value)) };
  }),
});

export const resourcePage = nodeTab('Catalog', async ({ store, inspector, segments, query }, node) => {
  const wanted = referenceIn(query.ref?.trim() ?? '');
  if (!wanted) return undefined;
  const typed = `${wanted.type}[${wanted.title}]`;
  const resources = (await storedCatalog(store, node.name))?.resources ?? [];
  const anyCase = equalling(typed);
  const stored =
    resources.find((row) => row.reference === typed) ?? resources.find((row) => anyCase.test(row.reference));
  const reference = stored?.reference ?? typed;
  const exporter = await store.exports.exporterOf(node.name, referenceIn(reference)!);
  const { result: explanation, error } = query.open
    ? await attempt(async () => screened(await inspector.explain(node.name, reference, node.environment)))
    : {};
  return {
    data: { reference, stored, exporter, explanation, error },
    body: () =>
      html`<h2>${folded(reference)}</h2>
        ${error && alert('It could not be explained', folded(error))}
        ${details([
          ['Declared at', place(stored?.file, stored?.line)],
          ['Collected from', exporter && nodeLink(exporter)],
          ['Elsewhere', searchLink(reference, 'Nodes that have it')],
          ['Tags', stored && folded(stored.tags.join(' '))],
        ])}
        ${
          explanation
            ? explanationOf(explanation)
            : html`${stored ? parameterList(stored.parameters) : html`<p>The node's last catalog does not apply it.</p>`}
                ${stored?.hiddenParameters[0] && html`<p class="place">Hidden: ${stored.hiddenParameters.join(', ')}</p>`}
                <p>
                  <a class="button" href="${link(segments, { ref: reference, open: 1 })}"
                    >Explain it, and show its values</a
                  >
                </p>`
        }`,
  };
});
