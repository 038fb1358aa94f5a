// What passes between a server and an agent that waits for it. None of it is Puppet's.
import type { Report, RollbackResult } from './report.ts';

export const ORDER_KINDS = ['run', 'noop', 'rollback'] as const;

/** All that an agent can be told. */
export interface Order {
  readonly id: string;
  readonly kind: (typeof ORDER_KINDS)[number];
  /** For a rollback: the runs to take back, each by the UUID of the catalog that it applied. */
  readonly runs: readonly string[];
}

export interface RunOutcome {
  readonly kind: 'ran';
  readonly status: Report['status'];
  readonly noop: boolean;
  /** It applied no catalog that was fetched for it. */
  readonly lacksCatalog: boolean;
  readonly changed: number;
  /** What a run that is not noop would change. */
  readonly pending: number;
  readonly failed: number;
  readonly seconds: number;
  /** The first few. */
  readonly errors: readonly string[];
}

export type OrderOutcome =
  | RunOutcome
  /** One result for each named run that had changed something, from the newest. */
  | { readonly kind: 'rolled-back'; readonly results: readonly RollbackResult[] }
  /** It was not begun, or did not end. */
  | { readonly kind: 'disabled' | 'error'; readonly reason: string };

/** What only the agent knows of itself. */
export interface AgentCondition {
  /** The reason; null while it may run. */
  readonly disabled: string | null;
  /** How many resources it leaves alone after a rollback. */
  readonly held: number;
  /** The last run that changed something, if that was rolled back. */
  readonly rolledBack: Pick<RollbackResult, 'run' | 'transaction_uuid' | 'complete'> | null;
}

export interface AgentMessage {
  readonly condition: AgentCondition;
  /** False for a command that tells its condition and takes no order. */
  readonly listens: boolean;
  /** The order that it has taken, with the outcome once there is one. */
  readonly order?: { readonly id: string; readonly outcome?: OrderOutcome | undefined } | undefined;
}

/** The agent's name follows. A POST is an `AgentMessage`, and a GET is answered when it is worth sending one. */
export const ORDERS_PATH = '/bunraku/v1/orders';
/** An agent that works on an order says so this often. */
export const HEARTBEAT_SECONDS = 5;
/** The longest that a GET is kept waiting, which is below what firewalls usually let a silent connection last. */
export const LONGEST_WAIT_SECONDS = 240;
