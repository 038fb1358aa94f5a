/** The tables of runs on demand and of rollouts, under the conventions of `schema.ts`. */
import type { Order } from '@bunraku/catalog';
import type { Generated } from 'kysely';
import type { RolloutNodeState, RolloutState } from '../rollouts/records.ts';
import type { Bit } from './schema.ts';

export interface FleetTables {
  /** What a node's agent last said of itself. `listened_at` is null for one that has no service to take orders. */
  agents: {
    node: string;
    listened_at: number | null;
    disabled: string | null;
    held: number;
    rolled_back: 'wholly' | 'partly' | null;
  };
  /** At most `width` of its orders run at once. `moved_at` is when one was last placed, taken or finished. */
  order_batches: { id: string; width: number; offered_until: number | null; moved_at: number };
  /** `runs` and `outcome` are JSON. `heard_at` is when its node last said that it was at work, on this or another. */
  orders: {
    id: string;
    batch: string;
    node: string;
    kind: Order['kind'];
    runs: string;
    state: 'queued' | 'running' | 'finished';
    placed_at: number;
    heard_at: number;
    outcome: string | null;
  };

  rollouts: {
    id: Generated<number>;
    environment: string;
    from_version: string;
    to_version: string;
    actor: string;
    state: RolloutState;
    stage: number;
    stages: number;
    /** JSON. */
    rules: string;
    reason: string | null;
    started_at: number;
    ended_at: number | null;
    /** Nothing is left to do, not even for a node that comes back after the end. */
    settled: Bit;
    /** Counts its changes, so that none is made on an outdated view. */
    revision: number;
    driver: string | null;
    leased_until: number;
  };
  /** `leftovers` and `notes` are JSON. The last four are set when a catalog is published, and never by the driver. */
  rollout_nodes: {
    rollout: number;
    node: string;
    stage: number | null;
    state: RolloutNodeState;
    detail: string | null;
    leftovers: Generated<string>;
    notes: Generated<string>;
    order_id: string | null;
    /** It was sent a catalog of the new version. */
    given: Generated<Bit>;
    /** Such a catalog had other nodes' exports in it. */
    collects: Generated<Bit>;
    /** Such a catalog changed its exports. */
    exported: Generated<Bit>;
    /** It collects from a node whose exports were so changed. */
    exposed: Generated<Bit>;
  };
  /** The runs that a turn-back would undo: of the new version, and of exposed nodes. */
  rollout_runs: {
    id: Generated<number>;
    rollout: number;
    node: string;
    transaction_uuid: string | null;
    catalog_uuid: string | null;
  };
}
