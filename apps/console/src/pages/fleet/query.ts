import type { Fields } from '@bunraku/store/light';
import { problem } from '@bunraku/values';
import { answerOf } from '../../data/answers.ts';
import { columnsIn } from '../../data/search.ts';
import { valueText } from '../../data/values.ts';
import { attempt, paged, type Page, type Paged, type Visit } from '../../page.ts';
import { formatCount } from '../../view/format.ts';
import { folded, html, type Content, type Html } from '../../view/html.ts';
import { link } from '../../view/links.ts';
import { alert, nodeLink, pager, scrolling, table, tally } from '../../view/parts.ts';

const EXAMPLES = [
  'inventory[certname, facts.os.family, facts.kernelrelease] {}',
  'nodes[certname, report_timestamp] { latest_report_status = "failed" }',
  'reports[certname, status, end_time, hash] { order by end_time desc limit 200 }',
  'resources[certname, title, parameters.ensure] { type = "Package" }',
];

/** The chosen columns take the place of the query's own. */
function withColumns(text: string, columns: readonly string[]): string {
  if (columns.length === 0) return text;
  const [start, entity] = /^(\w+)\s*(?:\[[^{]*\])?/.exec(text) ?? [];
  if (!start) throw problem('invalid-query', 'Columns can be chosen for PQL only; an array has its own extract');
  return `${entity}[${columns.join(', ')}]${text.slice(start.length)}`;
}

function cellOf(label: string, value: unknown, isReport: boolean): Content {
  if (value === null) return tally(null);
  if (typeof value !== 'string') return folded(valueText(value));
  if (label === 'certname') return nodeLink(value);
  const isLink = label === 'report' || label === 'latest_report_hash' || (isReport && label === 'hash');
  return isLink ? html`<a href="${link(['reports', value])}"><code>${value.slice(0, 12)}</code></a>` : folded(value);
}

function results(visit: Visit, answer: Paged<Fields>): Html {
  const isReport = /^reports\b/.test(visit.query.q!);
  const columns = Object.keys(answer.rows[0] ?? {}).map((label) => ({
    heading: label,
    cell: (row: Fields) => cellOf(label, row[label], isReport),
  }));
  return html`<p class="quiet">Rows: ${formatCount(answer.total)}</p>
    ${scrolling(table(answer.rows, 'No row matches.', columns))} ${pager(visit, answer)}`;
}

const examples = (): Html =>
  table(EXAMPLES, '', [
    { heading: 'Examples', cell: (q) => html`<a href="${link(['query'], { q })}"><code>${q}</code></a>` },
  ]);

export const queryPage: Page = async (visit) => {
  const { q, columns } = visit.query;
  const { result, error } = await attempt(async () =>
    q ? paged(visit, (window) => answerOf(visit.store, withColumns(q, columnsIn(columns)), window)) : undefined,
  );
  return {
    title: 'Query',
    data: result ?? {},
    refusal: error,
    body: () =>
      html`<h1>Query</h1>
        <form class="search query" role="search" action="${link(['query'])}">
          <textarea name="q" rows="3" spellcheck="false" aria-label="PQL" placeholder="nodes {}">${q}</textarea>
          <input name="columns" value="${columns}" placeholder="Columns" aria-label="Columns" />
          <button>Run</button>
        </form>
        ${error && alert('Not answered', folded(error))} ${result ? results(visit, result) : examples()}`,
  };
};
