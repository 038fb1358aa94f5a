import type { NodeOverview } from '@bunraku/store';
import type { Page, View, Visit } from '../page.ts';
import { age } from '../view/format.ts';
import { html } from '../view/html.ts';
import { link } from '../view/links.ts';
import { badge, details } from '../view/parts.ts';

const TABS = { Runs: [], Facts: ['facts'], Classes: ['classification'], Catalog: ['catalog'] };

/** A page about the node that the path names, under the heading and tabs that all of them share. */
export function nodeTab(
  tab: keyof typeof TABS,
  load: (visit: Visit, node: NodeOverview) => Promise<Omit<View, 'title'>>,
): Page {
  return async (visit) => {
    const node = await visit.store.fleet(visit.staleAfter).find(visit.segments[1]!);
    if (!node) return undefined;
    const view = await load(visit, node);
    const { name } = node;
    const now = visit.store.now();
    const tabs = Object.entries(TABS).map(
      ([label, path]) =>
        html`<a href="${link(['nodes', name, ...path])}" aria-current="${String(label === tab)}">${label}</a>`,
    );
    const exports = html`<a href="${link(['exports'], { exporter: name })}">exported</a> ·
      <a href="${link(['exports'], { collector: name })}">collected</a>`;
    return {
      title: `${tab} of ${name}`,
      data: { node, ...view.data },
      body: () =>
        html`<h1>${name} ${badge(node.state)}</h1>
          ${details([
            ['Environment', node.environment],
            ['Last catalog', age(node.compiledAt, now)],
            ['Last report', age(node.reportedAt, now)],
            ['Shared resources', exports],
          ])}
          <nav class="tabs" aria-label="About this node">${tabs}</nav>
          ${view.body()}`,
    };
  };
}
