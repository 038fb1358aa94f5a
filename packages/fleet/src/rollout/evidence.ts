import type { RolloutReport } from '@bunraku/store';
import { fieldsOf, itemsOf, reportDetail, textOf } from '@bunraku/store/light';

/** How our agent and Puppet's say that a server was not there. */
const OUTAGE =
  /Request to \S+ (failed|timed out|interrupted)|Error 50[234] on SERVER|No server in server_list|Could not select a functional puppet server|ECONNRESET/;

export const isOutage = (message: string): boolean => OUTAGE.test(message);

/** What a report says that bears on a rollout. */
export interface Evidence extends Omit<RolloutReport, 'document'> {
  readonly environment: string | undefined;
  readonly codeId: string | undefined;
  readonly isNoop: boolean;
  readonly cache: string;
  readonly isWhole: boolean;
  readonly isFailed: boolean;
  /** But for notices, which change nothing and are given at every run. */
  readonly changed: readonly string[];
  /** Without those for which an outage is to blame. */
  readonly failures: readonly { readonly resource: string; readonly message: string }[];
  /** The resources that met one, and whether anything else did. */
  readonly unreachable: readonly string[];
  readonly lostServer: boolean;
  readonly skipped: readonly string[];
  /** Those that would have changed but for noop, or a hold. */
  readonly withheld: readonly string[];
  /** The `tidy` resources that found something to remove. */
  readonly tidied: readonly string[];
  readonly firstError: string | undefined;
}

export function evidenceOf({ document, ...known }: RolloutReport): Evidence {
  const report = fieldsOf(JSON.parse(document));
  const { changes, logs, skipped } = reportDetail(document);
  const errors = logs.filter(({ level }) => level === 'err');
  const failures = changes
    .filter(({ status }) => status === 'failure')
    .map(({ resource, message }) => {
      const logged = errors.find(({ source }) => source.includes(resource))?.message;
      return { resource, message: message.endsWith('see the log') ? (logged ?? message) : message };
    });
  const outages = errors.filter(({ message }) => isOutage(message));
  // Puppet logs some failures a second time, without their resource.
  const isOf = ({ resource, message }: Evidence['failures'][number], error: (typeof errors)[number]): boolean =>
    error.source.includes(resource) || message.includes(error.message);
  const unreachable = failures.filter(
    (failure) => isOutage(failure.message) || outages.some((error) => isOf(failure, error)),
  );
  const changed = Object.entries(fieldsOf(report.resource_statuses))
    .filter(([, status]) => itemsOf(fieldsOf(status).events).some((event) => fieldsOf(event).status === 'success'))
    .map(([resource]) => resource);
  return {
    ...known,
    environment: textOf(report.environment),
    codeId: textOf(report.code_id),
    isNoop: report.noop === true,
    cache: textOf(report.cached_catalog_status) ?? 'not_used',
    isWhole: report.transaction_completed === true,
    isFailed: report.status === 'failed',
    changed: changed.filter((resource) => !resource.startsWith('Notify[')),
    failures: failures.filter(({ message }) => !isOutage(message)),
    unreachable: unreachable.map(({ resource }) => resource),
    lostServer: outages.some((error) => !unreachable.some((failure) => isOf(failure, error))),
    skipped,
    withheld: changes.filter(({ status }) => status === 'noop').map(({ resource }) => resource),
    tidied: logs.flatMap(
      ({ source, message }) => (/^Tidying [1-9]/.test(message) && /Tidy\[.*\]$/s.exec(source)) || [],
    ),
    firstError: errors[0]?.message ?? failures[0]?.message,
  };
}
