import type { Settled } from '@bunraku/values';
import type { BridgeEnd } from './bridge.ts';

/** What every worker is started with. */
export interface WorkerData<Settings> {
  readonly settings: Settings;
  readonly isHasty: boolean | undefined;
  readonly bridge: BridgeEnd;
}

export interface Child {
  readonly pid: number;
}

export type WorkerMessage<Result> =
  | { readonly kind: 'ready' }
  | { readonly kind: 'done'; readonly outcome: Settled<Result> }
  | { readonly kind: 'child-started' | 'child-stopped'; readonly child: Child };
