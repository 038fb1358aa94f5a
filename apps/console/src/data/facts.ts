/** One fact across the fleet. */
import { isSecretName } from '@bunraku/preview/secret-names';
import type { FactPath, Store } from '@bunraku/store';
import { fieldsOf, isFields } from '@bunraku/store/light';
import { problem } from '@bunraku/values';
import { equalling, pathIn } from './search.ts';
import { redact } from './secrets.ts';
import { plainValue } from './values.ts';

export interface FoundFact {
  readonly path: FactPath;
  /** If it is a hash: the keys that a few of its values have. */
  readonly keys: readonly string[];
}

/** The fact that a dotted name means, in whatever case it is typed. Undefined if no node has its first part. */
export async function findFact(store: Store, name: string): Promise<FoundFact | undefined> {
  const [head, ...rest] = pathIn(name);
  const sample = await store.facts.sample(head);
  if (!sample) return undefined;
  let values = sample.values.map((json): unknown => JSON.parse(json));
  const keysOf = (): string[] => [...new Set(values.filter(isFields).flatMap((value) => Object.keys(value)))];
  const steps = rest.map((typed) => {
    const [known, anyCase] = [keysOf(), equalling(typed)];
    const key = known.includes(typed) ? typed : (known.find((each) => anyCase.test(each)) ?? typed);
    values = values.map((value) => fieldsOf(value)[key]);
    return key;
  });
  return { path: [sample.name, ...steps], keys: keysOf().sort() };
}

/** The most common first. Throws for a secret, since even which nodes share one is not to be told. */
export async function valuesOf(
  store: Store,
  { path }: FoundFact,
  among?: readonly string[],
): Promise<{ value: unknown; nodes: readonly string[] }[]> {
  const found = (await store.facts.values(path, among)).map(({ json, nodes }) => ({ value: plainValue(json), nodes }));
  if (path.some(isSecretName) && found.some(({ value }) => typeof value !== 'boolean')) {
    throw problem('secret-fact', `The fact ${path.join('.')} has a secret's name, so its values are withheld`);
  }
  return found.map(({ value, nodes }) => ({ value: redact(value), nodes }));
}
