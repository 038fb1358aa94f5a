import { reportDetail, type ReportDetail } from '@bunraku/store/light';
import { redactMessage } from './secrets.ts';

const redacted = <Line extends { message: string }>(line: Line): Line => ({
  ...line,
  message: redactMessage(line.message),
});

export function readReport(document: string): ReportDetail {
  const detail = reportDetail(document);
  return { ...detail, changes: detail.changes.map(redacted), logs: detail.logs.map(redacted) };
}
