/** Pieces that several pages share. */
import type { NodeState, RunSummary } from '@bunraku/store';
import type { Paged, Visit } from '../page.ts';
import { formatCount } from './format.ts';
import { html, wrappable, type Content, type Html } from './html.ts';
import { link } from './links.ts';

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

export const badge = (state: NodeState): Html => html`<span class="badge ${state}">${STATE_LABELS[state]}</span>`;

export function stateOfRun({ status, cachedCatalog, noopPending }: RunSummary): NodeState {
  if (status === 'failed') return 'failed';
  if (cachedCatalog) return 'cached';
  if (noopPending) return 'noop';
  return status === 'changed' ? 'changed' : 'unchanged';
}

export const nodeLink = (name: string): Html => html`<a href="${link(['nodes', name])}">${wrappable(name)}</a>`;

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
  const headings = columns.map(({ heading, style }) => html`<th scope="col" class="${style}">${heading}</th>`);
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
  const to = (target: number, label: string): Content =>
    target >= 1 && target <= pages && target !== page
      ? html`<a href="${link(segments, { ...query, page: target })}">${label}</a>`
      : html`<span class="quiet">${label}</span>`;
  if (pages === 1 && page === 1) return html``;
  return html`<nav class="pager" aria-label="Pages">
    <span>Page ${formatCount(page)} of ${formatCount(pages)} · ${formatCount(total)} in all</span>
    ${to(1, 'First')} ${to(page - 1, 'Previous')} ${to(page + 1, 'Next')} ${to(pages, 'Last')}
  </nav>`;
}

/** Searches within the visit's other filters. */
export function searchBox({ segments, query }: Visit, prompt: string): Html {
  const kept = Object.entries(query).filter(([name]) => name !== 'q' && name !== 'page');
  return html`<form class="search" role="search" action="${link(segments)}">
    ${kept.map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}" />`)}
    <input type="search" name="q" value="${query.q}" placeholder="${prompt}" aria-label="${prompt}" />
    <button>Search</button>
  </form>`;
}

export function details(entries: readonly (readonly [term: string, value: Content])[]): Html {
  const items = entries.map(
    ([term, value]) =>
      html`<div>
        <dt>${term}</dt>
        <dd>${value}</dd>
      </div>`,
  );
  return html`<dl class="details">${items}</dl>`;
}

export const valueText = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value, undefined, 1)?.replaceAll(/\n */g, ' ') ?? '');

export function parameterList(parameters: Readonly<Record<string, unknown>>): Html {
  const lines = Object.entries(parameters).map(
    ([name, value]) => html`<li><span class="quiet">${name} ⇒</span> ${valueText(value)}</li>`,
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
