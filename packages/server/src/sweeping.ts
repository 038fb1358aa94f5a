import type { Retention, Store } from '@bunraku/store';
import type { Logger } from 'pino';
import type { Chores } from './chores.ts';

const MAX_INTERVAL_SECONDS = 3600;
const SWEEPS_PER_TTL = 10;
/** Late enough not to slow the first catalogs, and soon enough for a server that is restarted often. */
const FIRST_SWEEP_MS = 5000;

/** Has silent nodes expired and old reports and unused rows deleted. Call it before the first request is served. */
export async function scheduleSweeps(chores: Chores, store: Store, retention: Retention, log: Logger): Promise<void> {
  const { nodeTtl, reportTtl } = retention;
  // While no server ran, no node could be heard. Counting that time would withdraw a whole fleet's exports at once.
  const outage = nodeTtl > 0 ? await store.nodes.silence() : 0;
  const startedAt = store.now();
  const intervals = [nodeTtl, reportTtl].filter((ttl) => ttl > 0).map((ttl) => Math.max(1, ttl / SWEEPS_PER_TTL));
  const everyMs = Math.min(MAX_INTERVAL_SECONDS, ...intervals) * 1000;

  chores.repeat('sweep the store', { everyMs, firstMs: Math.min(FIRST_SWEEP_MS, everyMs) }, async () => {
    const allowance = store.now() - startedAt < nodeTtl * 1000 ? outage : 0;
    const swept = await store.sweep({ nodeTtl: nodeTtl + allowance, reportTtl });
    if (swept.expiredNodes.length + swept.deletedReports + swept.deletedRows > 0) log.info(swept, 'swept');
  });
}
