// Carries out one order, in the process that the service has started for it.
import {
  metricOf,
  type Order,
  type OrderOutcome,
  type Report,
  type RollbackResult,
  type RunOutcome,
} from '@bunraku/catalog';
import { messageOf, type Log } from '@bunraku/values';
import { gatherFacts } from '../facts/index.ts';
import { reinstateHolds } from '../journal/holds.ts';
import { recordedRuns } from '../journal/recorded-run.ts';
import { recordedOutcome, recordOutcome } from '../orders/order-record.ts';
import { rollBack } from '../rollback/roll-back.ts';
import { hostOf } from '../run/run.ts';
import { AgentRun } from './agent-run.ts';
import { isDisabled, whenUnlocked, withTimeLimit } from './run-once.ts';
import type { AgentSettings } from './settings.ts';

const MAX_ERRORS = 5;
const MAX_ERROR_LENGTH = 2000;
/** Whoever gave the order is waiting, so it follows a run in progress as soon as that ends. */
const FOR_LOCK = { intervalSeconds: 1, limitSeconds: Infinity };

function outcomeOf(report: Report): RunOutcome {
  const errors = report.logs.filter(({ level }) => level === 'err').slice(0, MAX_ERRORS);
  const events = Object.values(report.resource_statuses).map((status) => status.events);
  return {
    kind: 'ran',
    status: report.status,
    noop: report.noop,
    lacksCatalog: report.cached_catalog_status === 'on_failure' || report.configuration_version === null,
    changed: metricOf(report, 'resources', 'changed'),
    pending: events.filter((own) => own.some(({ status }) => status === 'noop')).length,
    failed: metricOf(report, 'resources', 'failed'),
    seconds: metricOf(report, 'time', 'total'),
    errors: errors.map(({ source, message }) =>
      (source === 'Puppet' ? message : `${source}: ${message}`).slice(0, MAX_ERROR_LENGTH),
    ),
  };
}

/** It places no hold: the server has taken back what asked for the changes. */
async function rollBackRuns(
  { runs }: Order,
  settings: AgentSettings,
  log: Log,
  signal: AbortSignal,
): Promise<OrderOutcome> {
  const { statedir } = settings.state;
  // Or the next run that cannot reach a server would make the same changes again.
  settings.state.forgetCatalog(runs);
  const results: RollbackResult[] = [];
  for (const { run, header } of recordedRuns(statedir)) {
    if (header.catalog === undefined || !runs.includes(header.catalog)) continue;
    const facts = await gatherFacts({ ...settings.factOptions(header.environment, log), lenient: true });
    const host = hostOf(settings.run, { facts, libraries: [], files: {} });
    results.push(await rollBack({ run, hold: false, statedir, host, log, signal }));
  }
  reinstateHolds(statedir, runs);
  return signal.aborted ? { kind: 'error', reason: 'the rollback was stopped' } : { kind: 'rolled-back', results };
}

async function carryOut(order: Order, settings: AgentSettings, log: Log, stop: AbortSignal): Promise<OrderOutcome> {
  if (isDisabled(settings, log)) return { kind: 'disabled', reason: settings.state.disabledReason() ?? '' };
  const signal = withTimeLimit(stop, settings, log);
  if (order.kind === 'rollback') return rollBackRuns(order, settings, log, signal);
  return outcomeOf((await new AgentRun({ ...settings, sendsReport: true }, log, signal).perform()).report);
}

/** Leaves the outcome in `statedir`, where it outlasts a service that the run restarts. */
export function obey(order: Order, settings: AgentSettings, log: Log): Promise<void> {
  const { statedir } = settings.state;
  return whenUnlocked({ ...settings, forLock: FOR_LOCK }, log, async (stop) => {
    if (recordedOutcome(statedir, order)) return;
    // A rollback can be repeated, and must not need room on a full disk.
    if (order.kind !== 'rollback') recordOutcome(statedir, order, { kind: 'error', reason: 'the run was cut short' });
    const outcome = await carryOut(order, settings, log, stop).catch((error: unknown): OrderOutcome => {
      log({ level: 'err', message: messageOf(error) });
      return { kind: 'error', reason: messageOf(error) };
    });
    recordOutcome(statedir, order, outcome);
  });
}
