import type { Store } from '@bunraku/store';
import { DiagnosticError, Hash, parseJson, problem, Source, type Value } from '@bunraku/values';

/** The values in the facts document that `node` sent. */
export function readFacts(node: string, document: string | undefined): Hash {
  if (document === undefined) return Hash.EMPTY;
  const refusal = (reason: string): DiagnosticError => problem('bad-facts', `The facts sent for ${node} ${reason}`);
  let parsed: Value;
  try {
    parsed = parseJson(new Source(undefined, document));
  } catch (error) {
    throw error instanceof DiagnosticError ? refusal(`are not JSON: ${error.message}`) : error;
  }
  const values = parsed instanceof Hash ? parsed.get('values') : undefined;
  if (!(parsed instanceof Hash && values instanceof Hash)) throw refusal("have no hash of 'values'");
  if (parsed.get('name') !== node) throw refusal('name another node');
  return values;
}

/** Empty for a node that has sent none yet. */
export async function storedFacts(store: Store, node: string): Promise<Hash> {
  return readFacts(node, (await store.nodes.facts(node))?.document);
}
