import type { Value } from '@bunraku/values';

/** Is told how values come from one another, so that a preview can follow secrets. It changes no result. */
export interface ValueWatcher {
  /** Hiera made `plain` from `stored`, which holds encrypted text. */
  decrypted(stored: Value, plain: Value): void;
  /** Must run `invoke` once, and give its result. */
  calling(name: string, args: readonly Value[], hasBlock: boolean, invoke: () => Value): Value;
  /** The function that is running has read this from a variable. */
  read(value: Value): void;
  /** An operator or a regular expression took `pieces` out of `whole`. */
  cut(whole: Value, pieces: Value): void;
}
