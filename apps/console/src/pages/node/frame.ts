import type { NodeOverview } from '@bunraku/store';
import { withoutSecrets } from '../../data/report.ts';
import type { Page, View, Visit } from '../../page.ts';
import { age } from '../../view/format.ts';
import { folded, html, type Content } from '../../view/html.ts';
import { link } from '../../view/links.ts';
import { alert, badge, conditionsOf, details } from '../../view/parts.ts';

const TABS = { Runs: [], Facts: ['facts'], Classes: ['classification'], Catalog: ['catalog'] };

function trouble({ cause, failed, state, latestReport }: NodeOverview): Content {
  if (!latestReport || (!cause && !failed)) return undefined;
  const title = state === 'cached' ? 'It is on its cached catalog' : 'Its last run failed';
  return alert(title, [
    cause ? folded(cause) : `${failed} of its resources failed.`,
    html` <a href="${link(['reports', latestReport])}">See the run</a>`,
  ]);
}

/** A page about the node that the path names, under the heading and tabs that all of them share. */
export function nodeTab(
  tab: keyof typeof TABS,
  load: (visit: Visit, node: NodeOverview) => Promise<Omit<View, 'title'> | undefined>,
): Page {
  return async (visit) => {
    const found = await visit.store.fleet(visit.staleAfter).find(visit.segments[1]!);
    if (!found) return undefined;
    const node = withoutSecrets(found);
    const view = await load(visit, node);
    if (!view) return undefined;
    const { name } = node;
    const now = visit.store.now();
    const tabs = Object.entries(TABS).map(
      ([label, path]) =>
        html`<a href="${link(['nodes', name, ...path])}" aria-current="${String(label === tab)}">${label}</a>`,
    );
    const exports = html`<a href="${link(['exports'], { exporter: name })}">exported</a> &middot;
      <a href="${link(['exports'], { collector: name })}">collected</a>`;
    return {
      title: `${tab} of ${name}`,
      data: { node, ...view.data },
      body: () =>
        html`<h1>${name} ${badge(node.state)}${conditionsOf(node)}</h1>
          ${trouble(node)}
          ${details([
            ['Environment', node.environment],
            [
              'Code version',
              node.codeId &&
                html`<a href="${link(['deploys', node.environment ?? ''])}"><code>${node.codeId}</code></a>`,
            ],
            ['Disabled', node.disabled !== null && folded(node.disabled || 'No reason given')],
            ['Held after a rollback', node.held > 0 && `${node.held} resource${node.held === 1 ? '' : 's'}`],
            ['Last catalog', age(node.compiledAt, now)],
            ['Last report', age(node.reportedAt, now)],
            ['Shared resources', exports],
          ])}
          <nav class="tabs" aria-label="About this node">${tabs}</nav>
          ${view.body()}`,
    };
  };
}
