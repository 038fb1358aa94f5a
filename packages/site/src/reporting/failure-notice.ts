import type { StoredReport } from '@bunraku/store';

/**
 * What a webhook is told of a run; undefined unless it failed. Titles and messages may hold secrets, and a node may
 * write anything, so it has only counts and plain names. Chat services show `text`.
 */
export function failureNotice({ summary }: StoredReport): string | undefined {
  const { id, node, status, noop, resources, changed, failed, skipped } = summary;
  if (status !== 'failed' && failed === 0) return undefined;
  const environment = /^\w+$/.test(summary.environment) ? summary.environment : null;
  const counts = failed > 0 ? `: ${failed} of ${resources} resources failed` : '';
  return JSON.stringify({
    text: `The ${noop ? 'noop ' : ''}run of ${node} failed${counts}`,
    node,
    environment,
    status: 'failed',
    noop,
    report: id,
    received_at: new Date(summary.receivedAt).toISOString(),
    resources: { total: resources, changed, failed, skipped },
  });
}
