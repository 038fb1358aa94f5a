/** The ENC document in its one stored and served form: JSON whose `classes` is an object in evaluation order. */
import type { Classification } from '@bunraku/catalog';
import { fromRichData, Hash, isArray, parseJson, Source, toRichJson, type Value } from '@bunraku/values';

export const DOCUMENT_KEYS: readonly string[] = ['environment', 'classes', 'parameters'];

function classEntries(classes: Value | undefined): (readonly [Value, Value])[] {
  if (classes instanceof Hash) return [...classes];
  if (typeof classes === 'string') return [[classes, null]];
  return isArray(classes) ? classes.map((name) => [name, null]) : [];
}

const hashOrEmpty = (value: Value | undefined): Hash => (value instanceof Hash ? value : Hash.EMPTY);

/** Merges checked documents. A class keeps the place where it first appears, and later values win. */
export function mergeDocuments(documents: readonly Hash[]): string {
  const classes = new Hash();
  let parameters = Hash.EMPTY;
  let environment: Value | undefined;
  for (const document of documents) {
    for (const [name, given] of classEntries(document.get('classes'))) {
      classes.set(name, hashOrEmpty(classes.get(name)).merge(hashOrEmpty(given)));
    }
    parameters = parameters.merge(hashOrEmpty(document.get('parameters')));
    environment = document.get('environment') ?? environment;
  }
  return toRichJson(Hash.of({ environment, classes, parameters }));
}

/** Reads what `classify` or `canonicalClassification` gave, which needs no further check. */
export function parseClassification(json: string): Classification {
  const document = fromRichData(parseJson(new Source(undefined, json), { copyStrings: true })) as Hash;
  return {
    environment: document.get('environment') as string | undefined,
    classes: classEntries(document.get('classes')).map(([name, parameters]) => ({
      name: name as string,
      parameters: parameters instanceof Hash && parameters.size > 0 ? parameters : undefined,
    })),
    parameters: hashOrEmpty(document.get('parameters')),
  };
}
