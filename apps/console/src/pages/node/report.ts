import type { OpenedChange } from '@bunraku/preview/report';
import type { RunSummary } from '@bunraku/store';
import { ERROR_LEVELS, type Change, type LogLine, type ReportDetail, type Timing } from '@bunraku/store/light';
import { gravest, readReport } from '../../data/report.ts';
import { redactContent } from '../../data/secrets.ts';
import { attempt, type Page } from '../../page.ts';
import { bars } from '../../view/charts.ts';
import { formatCount, formatSeconds, formatTime } from '../../view/format.ts';
import { folded, html, wrappable, type Content, type Html } from '../../view/html.ts';
import { link } from '../../view/links.ts';
import { openedChange } from '../../view/opened.ts';
import { alert, badge, details, label, nodeLink, outcome, place } from '../../view/parts.ts';
import { resourceLink, stateOfRun, table, tally } from '../../view/parts.ts';
import { wording } from '../../view/wording.ts';

/** Of changes and of log lines. The JSON has them all. */
const MAX_ROWS = 2000;
const MAX_ALERTS = 5;

function level({ level: name }: LogLine): Html {
  if (['debug', 'info', 'notice'].includes(name)) return html`<span class="quiet">${name}</span>`;
  return html`<span class="tally ${name === 'warning' ? 'stale' : 'failed'}">${name === 'err' ? 'error' : name}</span>`;
}

const logEntry = ({ source, message }: LogLine): Content => [
  source !== 'Puppet' && html`<div class="place">${wrappable(source)}</div>`,
  folded(message),
];

const leftOut = ({ length }: readonly unknown[]): Content =>
  length > MAX_ROWS && html`<p class="quiet">${formatCount(length - MAX_ROWS)} more are in the JSON.</p>`;

const timeBars = (title: string, times: readonly Timing[]): Html =>
  bars(
    title,
    times.map(({ name, seconds }) => [name, seconds]),
    formatSeconds,
  );

function trouble(run: RunSummary, { cause, logs }: ReportDetail): Content {
  if (run.cachedCatalog && cause) return alert('It applied its cached catalog, because', folded(cause));
  if (cause) return alert('The run failed', folded(cause));
  const errors = logs.filter((line) => ERROR_LEVELS.has(line.level));
  const lines = errors.slice(0, MAX_ALERTS).map((line) => html`<div>${logEntry(line)}</div>`);
  const more =
    errors.length > MAX_ALERTS && html`<a href="#log">${formatCount(errors.length - MAX_ALERTS)} more in the log</a>`;
  return [
    errors.length > 0 && alert('What failed', [lines, more]),
    run.cachedCatalog &&
      html`<p class="quiet">
        It applied its cached catalog. The report names no error that made it do so; use_cached_catalog asks for that.
      </p>`,
  ];
}

/** Failures come first, so that no limit hides one. */
function rowsOf({ changes, refreshes, skipped }: ReportDetail): Change[] {
  const bare = { property: undefined, corrective: false, message: '', file: undefined, line: undefined };
  return [
    ...changes.toSorted((a, b) => Number(b.status === 'failure') - Number(a.status === 'failure')),
    ...refreshes.map((resource) => ({ ...bare, resource, status: 'refresh' })),
    ...skipped.map((resource) => ({ ...bare, resource, status: 'skipped' })),
  ];
}

const screened = ({ before, after, command, diff, ...rest }: OpenedChange): OpenedChange => ({
  ...rest,
  before: before && redactContent(before),
  after: after && redactContent(after),
  command: command && { ...command, text: redactContent(command.text) },
  diff: diff && { ...diff, text: redactContent(diff.text) },
});

const keyOf = ({ resource, property = '' }: Change | OpenedChange): string => `${property} ${resource}`;

function changeTable(run: RunSummary, rows: readonly Change[], opened: readonly OpenedChange[] = []): Html {
  const byKey = new Map(opened.map((change) => [keyOf(change), openedChange(change)]));
  const hasNotRun = run.status === 'failed' && run.resources === 0;
  return table(rows.slice(0, MAX_ROWS), hasNotRun ? 'No resource was applied.' : 'Nothing changed.', [
    {
      heading: 'Outcome',
      style: 'tight index',
      cell: ({ status, corrective }) =>
        corrective && status === 'success' ? label('changed', 'Corrected') : outcome(status),
    },
    {
      heading: 'Resource',
      style: 'lead stacked',
      cell: (row) => [resourceLink(run.node, row.resource), place(row.file, row.line)],
    },
    {
      heading: 'Change',
      style: 'stacked',
      cell: (row) => [row.property && html`<b>${row.property}</b> `, folded(wording(row)), byKey.get(keyOf(row))],
    },
  ]);
}

export const reportPage: Page = async ({ store, inspector, segments, query }) => {
  const found = await store.reports.get(segments[1]!);
  if (!found) return undefined;
  const run = found.summary;
  const report = readReport(found.document);
  const rows = rowsOf(report);
  const { result: opened, error } = query.open
    ? await attempt(async () => (await inspector.openReport(run.id, run.environment)).map(screened))
    : {};
  const hasRun = run.resources > 0 || run.status !== 'failed';
  const opener = html`<a class="button" href="${link(segments, { open: 1 })}"
    >Show differences, commands and values</a
  >`;
  return {
    title: `Run of ${run.node}`,
    data: { run, ...report, opened, error },
    body: () =>
      html`<h1>Run of ${nodeLink(run.node)} ${badge(stateOfRun(run))}</h1>
        ${trouble(run, report)}
        ${details([
          ['Received (UTC)', formatTime(run.receivedAt)],
          ['Environment', run.environment],
          ['Catalog', `${report.configurationVersion ?? 'none'}${run.cachedCatalog ? ' (cached)' : ''}`],
          ['Code version', run.codeId && folded(run.codeId)],
          ['Took', `${formatSeconds(run.seconds)}${run.noop ? ' (noop)' : ''}`],
          ['Resources', hasRun && tally(run.resources)],
          ['Out of sync', hasRun && tally(run.outOfSync)],
          ['Changed', hasRun && tally(run.changed, 'changed')],
          ['Failed', hasRun && tally(run.failed, 'failed')],
          ['Skipped', hasRun && tally(run.skipped, 'stale')],
        ])}
        <div class="heading">
          <h2>Changes</h2>
          ${report.changes.length > 0 && !opened && opener}
        </div>
        ${error && alert('Values stay hidden, since only a compile of the node tells which are secrets', folded(error))}
        ${changeTable(run, rows, opened)} ${leftOut(rows)}
        <div class="charts">
          ${timeBars('Time by resource type', report.timeByType)}${timeBars('Time by phase', report.timeByPhase)}
        </div>
        <h2 id="log">Log</h2>
        ${table(gravest(report.logs, MAX_ROWS), 'The report has no log.', [
          { heading: 'Level', style: 'tight index', cell: level },
          { heading: 'Message', cell: logEntry },
        ])}
        ${leftOut(report.logs)}`,
  };
};
