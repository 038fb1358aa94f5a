/** Pieces that several pages share. */
import type { NodeOverview, NodeState, RunSummary } from '@bunraku/store';
import { factSearch } from '../data/search.ts';
import { REDACTED } from '../data/secrets.ts';
import { valueText } from '../data/values.ts';
import type { Paged, Visit } from '../page.ts';
import { formatCount } from './format.ts';
import { folded, html, wrappable, type Content, type Html } from './html.ts';
import { link } from './links.ts';

const MAX_LINKED_LENGTH = 200;

export const STATE_LABELS: Readonly<Record<NodeState, string>> = {
  failed: 'Failed',
  stale: 'Stale',
  cached: 'Cached catalog',
  noop: 'Noop pending',
  changed: 'Changed',
  unchanged: 'Unchanged',
  unreported: 'No report',
  deactivated: 'Deactivated',
};

export const badge = (state: NodeState): Html => label(state, STATE_LABELS[state]);

export function stateOfRun({ status, cachedCatalog, noopPending }: RunSummary): NodeState {
  if (status === 'failed') return 'failed';
  if (cachedCatalog) return 'cached';
  if (noopPending) return 'noop';
  return status === 'changed' ? 'changed' : 'unchanged';
}

export const nodeLink = (name: string): Html => html`<a href="${link(['nodes', name])}">${wrappable(name)}</a>`;

/** To the nodes that a search finds. */
export const searchLink = (q: string, text: Content): Html => html`<a href="${link([], { q })}">${text}</a>`;

/** A link to the nodes that share it, unless it is too long to search for or is withheld. */
export function factValue(name: string, value: unknown): Html {
  const text = valueText(value);
  if (text.length > MAX_LINKED_LENGTH || text.includes('\n') || text.includes(REDACTED)) return folded(text);
  return searchLink(factSearch(name, text), html`<code>${text || '""'}</code>`);
}

export const resourceLink = (node: string, ref: string): Html =>
  html`<a href="${link(['nodes', node, 'resource'], { ref })}">${wrappable(ref)}</a>`;

export const label = (colour: NodeState, text: string): Html => html`<span class="badge ${colour}">${text}</span>`;

/** What keeps a node from following its code. */
export const conditionsOf = ({ disabled, held, rolledBack }: NodeOverview): Content => [
  disabled !== null && [' ', label('stale', 'Disabled')],
  held > 0 && [' ', label('stale', 'Held')],
  rolledBack && [' ', label('cached', rolledBack === 'wholly' ? 'Rolled back' : 'Partly rolled back')],
];

const EVENT_STYLES = new Map<string, [NodeState, string]>([
  ['success', ['changed', 'Changed']],
  ['failure', ['failed', 'Failed']],
  ['noop', ['noop', 'Would change']],
  ['refresh', ['noop', 'Would refresh']],
  ['skipped', ['stale', 'Skipped']],
]);

export const outcome = (status: string): Html => label(...(EVENT_STYLES.get(status) ?? ['unreported', status]));

/** What went wrong, above all else. */
export const alert = (title: Content, body: Content): Html =>
  html`<section class="alert failed">
    <h2>${title}</h2>
    ${body}
  </section>`;

export const heading = (title: Content, tools: Content): Html =>
  html`<div class="heading">
    <h1>${title}</h1>
    ${tools}
  </div>`;

/** Zero fades, so that the counts that matter are seen first. */
export function tally(count: number | null, state?: NodeState): Html {
  if (!count) return html`<span class="quiet">${count ?? '–'}</span>`;
  return html`<span class="${state && `tally ${state}`}">${formatCount(count)}</span>`;
}

export interface Column<Row> {
  readonly heading: string;
  /** `number` aligns right, `tight` does not wrap, and `optional` is left out on a narrow screen. */
  readonly style?: string;
  cell(row: Row): Content;
}

export function table<Row>(rows: readonly Row[], whenEmpty: string, columns: readonly Column<Row>[]): Html {
  if (rows.length === 0) return html`<p class="card empty">${whenEmpty}</p>`;
  const headings = columns.map((column) => html`<th scope="col" class="${column.style}">${column.heading}</th>`);
  const cells = (row: Row): Html[] =>
    columns.map((column) => html`<td class="${column.style}">${column.cell(row)}</td>`);
  return html`<table class="card">
    <thead>
      <tr>
        ${headings}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr>
            ${cells(row)}
          </tr>`,
      )}
    </tbody>
  </table>`;
}

export function pager({ segments, query }: Visit, { page, pages, total }: Paged<unknown>): Html {
  const to = (target: number, text: string): Content =>
    target >= 1 && target <= pages && target !== page
      ? html`<a href="${link(segments, { ...query, page: target })}">${text}</a>`
      : html`<span class="quiet">${text}</span>`;
  if (pages === 1 && page === 1) return html``;
  return html`<nav class="pager" aria-label="Pages">
    <span>Page ${formatCount(page)} of ${formatCount(pages)} &middot; ${formatCount(total)} in all</span>
    ${to(1, 'First')} ${to(page - 1, 'Previous')} ${to(page + 1, 'Next')} ${to(pages, 'Last')}
  </nav>`;
}

/** Searches within the visit's other filters. With `columns`, it has a second field, for those. */
export function searchBox({ segments, query }: Visit, prompt: string, columns?: string): Html {
  const own = ['q', 'page', columns && 'columns'];
  const kept = Object.entries(query).filter(([name]) => !own.includes(name));
  return html`<form class="search ${columns && 'wide'}" role="search" action="${link(segments)}">
    ${kept.map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}" />`)}
    <input type="search" name="q" value="${query.q}" placeholder="${prompt}" aria-label="${prompt}" />
    ${columns && html`<input name="columns" value="${query.columns}" placeholder="${columns}" aria-label="${columns}" />`}
    <button>Search</button>
  </form>`;
}

export function details(entries: readonly (readonly [term: string, value: Content])[]): Html {
  const items = entries
    .filter(([, value]) => value)
    .map(
      ([term, value]) =>
        html`<div>
          <dt>${term}</dt>
          <dd>${value}</dd>
        </div>`,
    );
  return html`<dl class="details">${items}</dl>`;
}

export function parameterList(parameters: Readonly<Record<string, unknown>>): Html {
  const lines = Object.entries(parameters).map(
    ([name, value]) => html`<li><span class="quiet">${name} &rArr;</span> ${folded(valueText(value))}</li>`,
  );
  return html`<ul class="parameters">
    ${lines}
  </ul>`;
}

/** A manifest's place, from its module or `manifests` folder on. */
export function place(file: string | undefined, line: number | undefined): Content {
  if (!file) return undefined;
  const segments = file.split('/');
  const manifests = segments.lastIndexOf('manifests');
  const short = segments.slice(manifests > 0 ? manifests - 1 : -1).join('/');
  return html`<div class="place" title="${file}">${wrappable(short)}${line ? `:${line}` : ''}</div>`;
}

/** For a table with any number of columns. It takes the focus, so that the arrow keys move it. */
export const scrolling = (content: Html): Html =>
  html`<div class="scroll" role="region" aria-label="Results" tabindex="0">${content}</div>`;
