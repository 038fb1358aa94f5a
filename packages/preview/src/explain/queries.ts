import type { QueryProvenance } from '@bunraku/compiler';
import { Hash, isArray, type Place, type Value } from '@bunraku/values';

export interface QueryBehind {
  readonly query: string;
  readonly place: Place | undefined;
  readonly rows: number;
  /** The resource's parameters, and `title`, in which a text from the answer occurs. */
  readonly foundIn: readonly string[];
}

/** Shorter ones occur anywhere by chance. */
const MIN_TEXT_LENGTH = 3;

function textsIn(value: Value, withKeys: boolean): string[] {
  if (typeof value === 'string') return [value];
  if (isArray(value)) return value.flatMap((item) => textsIn(item, withKeys));
  if (!(value instanceof Hash)) return [];
  return [...value].flatMap(([key, item]) => textsIn(withKeys ? [key, item] : item, withKeys));
}

/**
 * A compile does not follow an answer from one variable to the next. So these are the queries that were asked by the
 * code that `chain` names, and those whose answers can be seen in the resource.
 */
export function queriesBehind(
  queries: readonly QueryProvenance[],
  chain: readonly (string | undefined)[],
  attributes: readonly (readonly [string, Value])[],
): QueryBehind[] {
  const values = attributes.map(([name, value]) => [name, textsIn(value, true)] as const);
  return queries.flatMap(({ text, rows, askers }) => {
    const learnt = [...new Set(textsIn(rows, false))].filter(
      (each) => each.length >= MIN_TEXT_LENGTH && !text.includes(each),
    );
    const foundIn = values
      .filter(([, texts]) => texts.some((own) => learnt.some((each) => own.includes(each))))
      .map(([name]) => name);
    const asker = askers.findLast(({ resource }) => chain.includes(resource));
    if (!asker && foundIn.length === 0) return [];
    return [{ query: text, place: (asker ?? askers[0])?.place, rows: rows.length, foundIn }];
  });
}
