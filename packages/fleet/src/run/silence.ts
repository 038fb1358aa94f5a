import { HEARTBEAT_SECONDS } from '@bunraku/catalog';
import type { OrderStanding } from '@bunraku/store';

const MISSED_HEARTBEATS = 6;

export interface Clock {
  readonly now: number;
  /** Silence from before this is not held against a node, since nobody may have been there to hear it. */
  readonly attentiveSince: number;
}

/** Whether the node has failed to take the order, or to say that it is still at work on it, for so long. */
export function isSilent({ silentSince, isTaken, outcome }: OrderStanding, seconds: number, clock: Clock): boolean {
  if (outcome || silentSince === null) return false;
  const patience = isTaken ? Math.max(seconds, MISSED_HEARTBEATS * HEARTBEAT_SECONDS) : seconds;
  return clock.now - Math.max(silentSince, clock.attentiveSince) > patience * 1000;
}
