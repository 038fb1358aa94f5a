import type { NodeState } from '@bunraku/store';
import type { Change, LogLine } from '@bunraku/store/light';
import { readReport } from '../data/report.ts';
import type { Page } from '../page.ts';
import { timeBars } from '../view/charts.ts';
import { formatCount, formatSeconds, formatTime } from '../view/format.ts';
import { html, type Content, type Html } from '../view/html.ts';
import { badge, details, nodeLink, place, stateOfRun, table, tally } from '../view/parts.ts';

/** Of changes and of log lines. The JSON has them all. */
const MAX_ROWS = 2000;

const EVENT_STYLES = new Map<string, [NodeState, string]>([
  ['success', ['changed', 'Changed']],
  ['failure', ['failed', 'Failed']],
  ['noop', ['noop', 'Would change']],
]);

function outcome({ status, corrective }: Change): Html {
  const [colour, label] = EVENT_STYLES.get(status) ?? ['unreported', status];
  return html`<span class="badge ${colour}">${corrective && status === 'success' ? 'Corrected' : label}</span>`;
}

function level({ level: name }: LogLine): Html {
  if (['debug', 'info', 'notice'].includes(name)) return html`<span class="quiet">${name}</span>`;
  return html`<span class="tally ${name === 'warning' ? 'stale' : 'failed'}">${name === 'err' ? 'error' : name}</span>`;
}

const leftOut = ({ length }: readonly unknown[]): Content =>
  length > MAX_ROWS && html`<p class="quiet">${formatCount(length - MAX_ROWS)} more are in the JSON.</p>`;

export const reportPage: Page = async ({ store, segments }) => {
  const found = await store.reports.get(segments[1]!);
  if (!found) return undefined;
  const run = found.summary;
  const report = readReport(found.document);
  // Failures come first, so that no limit hides one.
  const changes = report.changes.toSorted((a, b) => Number(b.status === 'failure') - Number(a.status === 'failure'));
  return {
    title: `Run of ${run.node}`,
    data: { run, ...report },
    body: () =>
      html`<h1>Run of ${nodeLink(run.node)} ${badge(stateOfRun(run))}</h1>
        ${details([
          ['Received (UTC)', formatTime(run.receivedAt)],
          ['Environment', run.environment],
          ['Catalog', `${report.configurationVersion ?? 'none'}${run.cachedCatalog ? ' (cached)' : ''}`],
          ['Took', `${formatSeconds(run.seconds)}${run.noop ? ' (noop)' : ''}`],
          ['Resources', tally(run.resources)],
          ['Out of sync', tally(run.outOfSync)],
          ['Changed', tally(run.changed, 'changed')],
          ['Failed', tally(run.failed, 'failed')],
          ['Skipped', tally(run.skipped, 'stale')],
        ])}
        <h2>Changes</h2>
        ${table(changes.slice(0, MAX_ROWS), 'Nothing changed.', [
          { heading: 'Outcome', style: 'tight index', cell: outcome },
          { heading: 'Resource', style: 'lead stacked', cell: (row) => [row.resource, place(row.file, row.line)] },
          {
            heading: 'Change',
            style: 'stacked',
            cell: (row) => [row.property && html`<b>${row.property}</b> `, html`<code>${row.message}</code>`],
          },
        ])}
        ${leftOut(changes)}
        <div class="charts">
          ${timeBars('Time by resource type', report.timeByType)}${timeBars('Time by phase', report.timeByPhase)}
        </div>
        <h2>Log</h2>
        ${table(report.logs.slice(0, MAX_ROWS), 'The report has no log.', [
          { heading: 'Level', style: 'tight index', cell: level },
          {
            heading: 'Message',
            cell: ({ source, message }) => [
              source !== 'Puppet' && html`<div class="place">${source}</div>`,
              html`<code>${message}</code>`,
            ],
          },
        ])}
        ${leftOut(report.logs)}`,
  };
};
