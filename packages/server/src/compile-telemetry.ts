import type { Catalogs, CompileObserver } from '@bunraku/site/serving';
import type { Telemetry } from './telemetry.ts';

export const compileObserver = (telemetry: Telemetry): CompileObserver => ({
  logged: (entry, node) => telemetry.relay(entry, node),
  finished: (outcome, milliseconds) => telemetry.compiles.observe({ outcome }, milliseconds / 1000),
  ended: (reason) => telemetry.endedCompiles.inc({ reason }),
  served: (summary) => telemetry.log.info(summary, 'compiled'),
});

export function gaugeCompiles(telemetry: Telemetry, catalogs: Catalogs): void {
  telemetry.gauge('bunraku_workers', 'Compile workers that are started', () => catalogs.load.workers);
  telemetry.gauge('bunraku_busy_workers', 'Compile workers that are at work', () => catalogs.load.busy);
  telemetry.gauge('bunraku_queued_requests', 'Catalog requests that wait for a worker', () => catalogs.load.queued);
}
