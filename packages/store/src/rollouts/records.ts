import type { Leftover } from '@bunraku/catalog';

export type RolloutState = 'running' | 'paused' | 'turning-back' | 'done' | 'turned-back';

export type RolloutNodeState =
  /** The new version changes nothing of it, or it is in another environment. */
  | 'unchanged'
  /** For its stage. */
  | 'waiting'
  /** It runs the old version, to show what fails or changes anyway. */
  | 'preparing'
  /** It is served the new version, and is being judged. */
  | 'moving'
  | 'passed'
  /** It could not take part, and gets whatever is live at its next run. */
  | 'skipped'
  /** The rest follow a turn-back. This one never got the new version. */
  | 'untouched'
  | 'undoing'
  /** It is down or disabled, and rolls back when it returns. */
  | 'awaited'
  /** It has rolled back, and runs the old version. */
  | 'restoring'
  | 'rolled-back'
  /** It takes no orders, and goes back by applying the old catalog. */
  | 'left-to-catalog';

export interface RolloutRules {
  /** How many nodes run at once. */
  readonly width: number;
  /** For an agent's service to answer. */
  readonly answerSeconds: number;
  /** For the next run of an agent that has no service. */
  readonly staleSeconds: number;
  /** A command that must succeed after each stage, and the folder in which it was given. */
  readonly check?: { readonly command: string; readonly folder: string } | undefined;
  /** How many versions are kept afterwards. */
  readonly keep: number;
}

export interface Rollout {
  readonly id: number;
  readonly environment: string;
  readonly from: string;
  readonly to: string;
  readonly actor: string;
  readonly state: RolloutState;
  /** Counted from 1. Nodes that appeared meanwhile make one stage more than `stages`. */
  readonly stage: number;
  readonly stages: number;
  readonly rules: RolloutRules;
  /** Why it was turned back. */
  readonly reason: string | null;
  readonly startedAt: number;
  readonly endedAt: number | null;
  readonly revision: number;
  /** Whether a server is at work on it. */
  readonly isDriven: boolean;
}

export interface RolloutNode {
  readonly node: string;
  /** Null for one that was not to be moved. */
  readonly stage: number | null;
  readonly state: RolloutNodeState;
  /** Why it failed or was skipped. */
  readonly detail: string | null;
  /** What its rollback did not undo. */
  readonly leftovers: readonly Leftover[];
}

export interface RolloutCount extends Pick<RolloutNode, 'stage' | 'state'> {
  readonly nodes: number;
}

export interface NewRollout extends Pick<Rollout, 'environment' | 'from' | 'to' | 'actor' | 'stages' | 'rules'> {
  /** All of the environment's. `notes` is the driver's own JSON. */
  readonly nodes: readonly (Pick<RolloutNode, 'node' | 'stage'> & { readonly notes: string })[];
}
