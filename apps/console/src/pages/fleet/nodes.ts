import type { NodeOverview, NodeState, Store } from '@bunraku/store';
import { findFact, valuesOf } from '../../data/facts.ts';
import { nodeSearch } from '../../data/node-search.ts';
import { withoutSecrets } from '../../data/report.ts';
import { columnsIn } from '../../data/search.ts';
import { attempt, paged, type Page } from '../../page.ts';
import { age, formatCount, formatSeconds } from '../../view/format.ts';
import { folded, html, type Html } from '../../view/html.ts';
import { link } from '../../view/links.ts';
import { alert, badge, conditionsOf, factValue, heading, nodeLink, pager, searchBox } from '../../view/parts.ts';
import { scrolling, STATE_LABELS, table, tally, type Column } from '../../view/parts.ts';

const STATES = Object.keys(STATE_LABELS) as NodeState[];

/** What every compile error starts with. */
const PREAMBLE = /^Could not retrieve catalog from remote server: Error 500 on SERVER: (?:Server Error: )?/;

type Row = NodeOverview & { readonly facts?: Readonly<Record<string, unknown>> };

async function withFacts(
  store: Store,
  nodes: readonly NodeOverview[],
  names: readonly string[],
): Promise<readonly Row[]> {
  if (names.length === 0) return nodes;
  const among = nodes.map(({ name }) => name);
  const columns = await Promise.all(
    names.map(async (name) => {
      const fact = await findFact(store, name);
      const values = fact ? await valuesOf(store, fact, among) : [];
      return new Map(values.flatMap(({ value, nodes: holders }) => holders.map((node) => [node, value])));
    }),
  );
  return nodes.map((node) => ({
    ...node,
    facts: Object.fromEntries(names.map((name, index) => [name, columns[index]!.get(node.name) ?? null])),
  }));
}

const COUNTS: readonly Column<Row>[] = [
  {
    heading: 'Took',
    style: 'number optional',
    cell: ({ seconds }) => (seconds === null ? tally(null) : formatSeconds(seconds)),
  },
  { heading: 'Resources', style: 'number optional', cell: (node) => tally(node.resources) },
  { heading: 'Changed', style: 'number optional', cell: (node) => tally(node.changed, 'changed') },
  { heading: 'Failed', style: 'number optional', cell: (node) => tally(node.failed, 'failed') },
];

const factColumn = (name: string): Column<Row> => ({
  heading: name,
  cell: ({ facts = {} }) => (facts[name] === null ? tally(null) : factValue(name, facts[name])),
});

const columnsOf = (now: number, facts: readonly string[]): Column<Row>[] => [
  {
    heading: 'Node',
    cell: ({ name, cause }) => [
      nodeLink(name),
      cause && html`<div class="place optional">${folded(cause.replace(PREAMBLE, ''))}</div>`,
    ],
  },
  { heading: 'State', style: 'tight', cell: (node) => [badge(node.state), conditionsOf(node)] },
  { heading: 'Environment', style: 'tight optional', cell: (node) => node.environment },
  {
    heading: 'Last run',
    style: 'tight',
    cell({ latestReport, reportedAt }) {
      const when = age(reportedAt, now);
      return latestReport ? html`<a href="${link(['reports', latestReport])}">${when}</a>` : when;
    },
  },
  ...(facts.length > 0 ? facts.map(factColumn) : COUNTS),
];

export const nodesPage: Page = async (visit) => {
  const { store, query } = visit;
  const fleet = store.fleet(visit.staleAfter);
  const state = STATES.find((known) => known === query.state);
  if (query.state && !state) return undefined;
  const facts = columnsIn(query.columns);
  const top = heading('Nodes', searchBox(visit, 'Name, fact=value, class:name, File[/x] or PQL', 'Facts as columns'));
  const { result, error } = await attempt(async () => {
    const search = await nodeSearch(store, query.q);
    const counts = await fleet.countByState(search);
    const total = STATES.reduce((sum, known) => sum + counts[known], 0);
    const nodes = await paged(visit, async (window) => {
      const rows = (await fleet.rows({ ...search, state }, window)).map(withoutSecrets);
      return { rows: await withFacts(store, rows, facts), total: state ? counts[state] : total };
    });
    return { counts, total, nodes };
  });
  if (!result)
    return {
      title: 'Nodes',
      data: {},
      refusal: error,
      body: () => html`${top}${alert('Not answered', folded(error!))}`,
    };
  const { counts, total, nodes } = result;

  const tile = (target: NodeState | undefined, label: string, count: number): Html =>
    html`<a
      class="tile ${count > 0 ? target : 'none'}"
      href="${link([], { q: query.q, columns: query.columns, state: target })}"
      aria-current="${String(target === state)}"
      ><b>${formatCount(count)}</b>${label}</a
    >`;
  const list = (): Html =>
    table(
      nodes.rows,
      query.q || state ? 'No node matches.' : 'No node has been in touch yet.',
      columnsOf(store.now(), facts),
    );
  return {
    title: 'Nodes',
    data: { counts, ...nodes },
    spread: 'facts',
    body: () =>
      html`${top}
        <nav class="tiles" aria-label="States">
          ${tile(undefined, 'All', total)}${STATES.map((known) => tile(known, STATE_LABELS[known], counts[known]))}
        </nav>
        ${facts.length > 0 ? scrolling(list()) : list()} ${pager(visit, nodes)}`,
  };
};
