import { Hash, parseJson, problem, type Source, type Value } from '@bunraku/values';

const ENVELOPE_KEYS: readonly Value[] = ['name', 'values', 'timestamp', 'expiration'];

/** The facts in a parsed document, which may be bare or in Puppet's `{ name, values }` envelope. */
export function unwrapFacts(document: Value, file: string | undefined): Hash {
  if (!(document instanceof Hash)) {
    throw problem('bad-facts', 'Facts must be a hash from names to values', { at: file ? { file } : undefined });
  }
  const values = document.get('values');
  const wrapped = values instanceof Hash && [...document.keys()].every((key) => ENVELOPE_KEYS.includes(key));
  return wrapped ? values : document;
}

/** From JSON, as an agent sends them and the store keeps them. */
export const parseFacts = (source: Source): Hash => unwrapFacts(parseJson(source), source.path);
