import type { NodeOverview } from '@bunraku/store';
import { ERROR_LEVELS, reportDetail, type LogLine, type ReportDetail } from '@bunraku/store/light';
import { redactMessage } from './secrets.ts';

const redacted = <Line extends { message: string }>(line: Line): Line => ({
  ...line,
  message: redactMessage(line.message),
});

export const withoutSecrets = (node: NodeOverview): NodeOverview => ({
  ...node,
  cause: node.cause && redactMessage(node.cause),
});

export function readReport(document: string): ReportDetail {
  const detail = reportDetail(document);
  const cause = detail.cause && redactMessage(detail.cause);
  return { ...detail, cause, changes: detail.changes.map(redacted), logs: detail.logs.map(redacted) };
}

/** At most `limit` lines, in their order. Errors are the last to go, and warnings before them. */
export function gravest(logs: readonly LogLine[], limit: number): LogLine[] {
  const rank = ({ level }: LogLine): number => (ERROR_LEVELS.has(level) ? 0 : level === 'warning' ? 1 : 2);
  const kept = new Set(logs.toSorted((a, b) => rank(a) - rank(b)).slice(0, limit));
  return logs.filter((line) => kept.has(line));
}
