/** The record of a lookup, for `lookup --explain` and `explain`. */
import { Sensitive, type Place, type Value } from '@bunraku/values';

export type TraceStep = { /** Above 0 inside an interpolation or a backend's own lookup. */ readonly depth: number } & (
  | { readonly kind: 'key'; readonly key: string; readonly merge: string; readonly mergeFromOptions: boolean }
  | { readonly kind: 'layer'; readonly name: string; readonly config: string }
  | { readonly kind: 'note'; readonly text: string }
  | {
      readonly kind: 'source';
      readonly level: string;
      /** A path or URI, or the name of a backend that has neither. */
      readonly location: string;
      readonly pattern: string | undefined;
      readonly outcome: 'no-file' | 'no-key' | 'found';
      readonly value?: Value | undefined;
      readonly place?: Place | undefined;
    }
);

/** Where the parts of the answer are written, highest level first. */
export const placesIn = (steps: readonly TraceStep[]): Place[] =>
  steps.flatMap((step) => (step.depth === 0 && step.kind === 'source' && step.place ? [step.place] : []));

/** What became a Sensitive result was plain text in the levels, and the other keys, that it was made from. */
export function hideValues(steps: TraceStep[], from: number): void {
  for (let index = from; index < steps.length; index++) {
    const step = steps[index]!;
    if (step.kind === 'source' && step.value !== undefined) steps[index] = { ...step, value: new Sensitive(null) };
  }
}
