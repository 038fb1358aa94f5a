import { RolloutDriver } from '@bunraku/fleet/driver';
import type { WaitingRoom } from '@bunraku/fleet/orders';
import type { Store } from '@bunraku/store';
import type { Chores } from './chores.ts';
import type { Telemetry } from './telemetry.ts';

const ORDER_POLL_MS = 100;
const ROLLOUT_POLL_MS = 250;

/** Calls waiting agents to their orders, and drives rollouts. Gives what leaves both to other servers. */
export function attendFleet(chores: Chores, store: Store, room: WaitingRoom, telemetry: Telemetry): () => void {
  const driver = new RolloutDriver(store, ({ id, environment, state, stage, reason }) =>
    telemetry.log.info({ id, environment, state, stage, reason }, 'rollout'),
  );
  let isLeaving = false;
  telemetry.gauge('bunraku_waiting_agents', 'Agents that wait for orders', () => room.size);
  chores.repeat('call agents', { everyMs: ORDER_POLL_MS }, () => room.call());
  chores.repeat('drive rollouts', { everyMs: ROLLOUT_POLL_MS }, async () => (isLeaving ? undefined : driver.drive()));
  return () => {
    isLeaving = true;
    driver.stop();
    room.close();
  };
}
