import type { Settled } from '@bunraku/values';

/** A method of the store or of one of its parts. A part with `staleAfter` is the fleet. */
export interface StoreCall {
  readonly id: number;
  readonly part: string | { readonly staleAfter: number } | undefined;
  readonly method: string;
  readonly args: readonly unknown[];
}

/** The reply with this ID tells how opening went. */
export const OPENING = 0;

export type StoreMessage =
  | { readonly id: number; readonly outcome: Settled<unknown> }
  | { readonly progress: [what: string, done: number, total: number] }
  | { readonly warning: string };

/** Sent to the thread, at any time. */
export const STOP = null;
