/** What the server's status and metrics say of its store. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '@bunraku/store';
import { Gauge } from 'prom-client';
import type { Telemetry } from './telemetry.ts';

/** A store that hangs counts as dead. Load balancers seldom wait longer than this. */
const PATIENCE_MS = 4000;

/** Undefined if the store fails or is too slow. Callers share a call in progress, so they cannot pile up behind it. */
function bounded<Result>(ask: () => Promise<Result>): () => Promise<Result | undefined> {
  let asking: Promise<Result | undefined> | undefined;
  return () => {
    asking ??= ask()
      .catch(() => undefined)
      .finally(() => (asking = undefined));
    return Promise.race([asking, sleep(PATIENCE_MS, undefined, { ref: false })]);
  };
}

export function healthOf(store: Store): () => Promise<boolean> {
  const check = bounded(() => store.checkHealth().then(() => true));
  return async () => (await check()) ?? false;
}

/** While the store does not answer, the counts are absent rather than old, and the other metrics are still served. */
export function countNodes({ registry }: Telemetry, store: Store, staleAfter: number): void {
  const count = bounded(() => store.fleet(staleAfter).countByState(undefined));
  const gauge: Gauge = new Gauge({
    name: 'bunraku_nodes',
    help: 'Nodes in the store, by the state of their latest run',
    labelNames: ['state'],
    registers: [registry],
    async collect() {
      const counts = await count();
      gauge.reset();
      for (const [state, total] of Object.entries(counts ?? {})) gauge.set({ state }, total);
    },
  });
}
