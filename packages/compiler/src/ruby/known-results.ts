/**
 * What pure templates and functions did before. Such code is a function of its input and of the answers to its
 * questions, so the compile can ask itself the same questions, and take the same result if the answers are the same.
 * A round trip costs more than most of that code does, and different nodes give it the same input again and again.
 */
import type { Value } from '@bunraku/values';
import { keyOf, mapLeaves } from './crossing.ts';
import { RecentMap } from './recent-map.ts';

/** Of keys, questions and results, in each of two generations. */
const GENERATION_BYTES = 3 * 2 ** 20;

/** A question that has been put to the compile, with whatever effects it had. */
export interface Exchange {
  readonly question: string;
  readonly args: readonly Value[];
  readonly outcome: { readonly answer: Value } | { readonly error: unknown };
  /** Of the answer. Undefined when what follows depends on more than can be told from it. */
  readonly key: string | undefined;
}

type Step =
  | { readonly id: number; readonly question: string; readonly args: readonly Value[] }
  | { readonly id?: undefined; readonly result: Value };

/** `to_yaml` writes an array or hash that it meets twice as an alias. */
const copyOf = (value: Value): Value => mapLeaves(value, (leaf) => leaf);

export class KnownResults {
  /** The first step by the key of the input, and each later one by the step before and the key of its answer. */
  private readonly steps = new RecentMap<Step>(GENERATION_BYTES);
  private lastId = 0;

  /** Undefined as soon as the way is not known. Ruby must then be run, and given the exchanges made so far. */
  replay(inputKey: string, exchange: (question: string, args: readonly Value[]) => Exchange): Value | undefined {
    let step = this.steps.get(inputKey);
    while (step?.id !== undefined) {
      const { key } = exchange(step.question, step.args.map(copyOf));
      step = key === undefined ? undefined : this.steps.get(`${step.id} ${key}`);
    }
    return step && copyOf(step.result);
  }

  /** Whatever is more than plain data belongs to one compile, and ends the record. */
  record(inputKey: string, exchanges: readonly Exchange[], result: Value): void {
    let place = inputKey;
    for (const { question, args, key } of exchanges) {
      if (key === undefined) return;
      let step = this.steps.get(place);
      if (!step) this.keep(place, (step = { id: ++this.lastId, question, args }), args);
      place = `${step.id} ${key}`;
    }
    this.keep(place, { result }, result);
  }

  private keep(place: string, step: Step, content: Value): void {
    this.steps.set(place, step, keyOf(content)?.length ?? Infinity);
  }
}
