import type { RunSummary } from '@bunraku/store';
import { paged } from '../../page.ts';
import { timeChart, type TimeChart } from '../../view/charts.ts';
import { formatCount, formatSeconds, formatTime } from '../../view/format.ts';
import { html } from '../../view/html.ts';
import { link } from '../../view/links.ts';
import { badge, pager, stateOfRun, table, tally } from '../../view/parts.ts';
import { nodeTab } from './frame.ts';

const CHARTS: readonly TimeChart<RunSummary>[] = [
  {
    title: 'Run time',
    format: formatSeconds,
    series: [{ label: 'Took', colour: 'plain', value: (run) => run.seconds }],
  },
  {
    title: 'Resources',
    whole: true,
    format: formatCount,
    series: [{ label: 'Managed', colour: 'plain', value: (run) => run.resources }],
  },
  {
    title: 'Outcomes',
    whole: true,
    format: formatCount,
    series: [
      { label: 'Skipped', colour: 'stale', value: (run) => run.skipped },
      { label: 'Failed', colour: 'failed', value: (run) => run.failed },
      { label: 'Changed', colour: 'changed', value: (run) => run.changed },
    ],
  },
];

const reportLink = (run: RunSummary): string => link(['reports', run.id]);

export const runsPage = nodeTab('Runs', async (visit, node) => {
  const runs = await paged(visit, (window) => visit.store.reports.ofNode(node.name, window));
  const history = runs.rows.toReversed();
  return {
    data: runs,
    body: () =>
      html`${
        history.length > 0 &&
        html`<div class="charts">${CHARTS.map((chart) => timeChart(history, reportLink, chart))}</div>`
      }
      ${table(runs.rows, 'This node has sent no report.', [
        {
          heading: 'Received (UTC)',
          cell: (run) => html`<a href="${reportLink(run)}">${formatTime(run.receivedAt)}</a>`,
        },
        { heading: 'Outcome', style: 'tight', cell: (run) => badge(stateOfRun(run)) },
        { heading: 'Environment', style: 'optional', cell: (run) => run.environment },
        { heading: 'Took', style: 'number', cell: (run) => formatSeconds(run.seconds) },
        { heading: 'Resources', style: 'number optional', cell: (run) => tally(run.resources) },
        { heading: 'Changed', style: 'number optional', cell: (run) => tally(run.changed, 'changed') },
        { heading: 'Failed', style: 'number optional', cell: (run) => tally(run.failed, 'failed') },
        { heading: 'Skipped', style: 'number optional', cell: (run) => tally(run.skipped, 'stale') },
      ])}
      ${pager(visit, runs)}`,
  };
});
