import { fieldsOf, itemsOf, reportDetail, textOf } from '@bunraku/store/light';

/** How our agent and Puppet's say that a server was not there. */
const OUTAGE =
  /Request to \S+ (failed|timed out|interrupted)|Error 50[234] on SERVER|No server in server_list|Could not select a functional puppet server|ECONNRESET/;

export const isOutage = (message: string): boolean => OUTAGE.test(message);

/** What a report says that bears on a rollout. */
export interface Evidence {
  readonly number: number;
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
  readonly metOutage: boolean;
  readonly firstError: string | undefined;
}

export function evidenceOf({ number, document }: { number: number; document: string }): Evidence {
  const report = fieldsOf(JSON.parse(document));
  const { changes, logs } = reportDetail(document);
  const errors = logs.filter(({ level }) => level === 'err');
  const failures = changes
    .filter(({ status }) => status === 'failure')
    .map(({ resource, message }) => {
      const logged = errors.find(({ source }) => source.includes(resource))?.message;
      return { resource, message: message.endsWith('see the log') ? (logged ?? message) : message };
    });
  const changed = Object.entries(fieldsOf(report.resource_statuses))
    .filter(([, status]) => itemsOf(fieldsOf(status).events).some((event) => fieldsOf(event).status === 'success'))
    .map(([resource]) => resource);
  return {
    number,
    environment: textOf(report.environment),
    codeId: textOf(report.code_id),
    isNoop: report.noop === true,
    cache: textOf(report.cached_catalog_status) ?? 'not_used',
    isWhole: report.transaction_completed === true,
    isFailed: report.status === 'failed',
    changed: changed.filter((resource) => !resource.startsWith('Notify[')),
    failures: failures.filter(({ message }) => !isOutage(message)),
    metOutage: [...errors, ...failures].some(({ message }) => isOutage(message)),
    firstError: errors[0]?.message ?? failures[0]?.message,
  };
}
