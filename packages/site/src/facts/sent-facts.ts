import { DiagnosticError, Hash, parseJson, problem, Source, toJson, type Value } from '@bunraku/values';
import type { SiteNode } from '../node.ts';

/** The values in the facts document that `node` sent. */
function readFacts(node: string, document: string | undefined): Hash {
  if (document === undefined) return Hash.EMPTY;
  const refusal = (reason: string): DiagnosticError => problem('bad-facts', `The facts sent for ${node} ${reason}`);
  let parsed: Value;
  try {
    parsed = parseJson(new Source(undefined, document), { copyStrings: true });
  } catch (error) {
    throw error instanceof DiagnosticError ? refusal(`are not JSON: ${error.message}`) : error;
  }
  const values = parsed instanceof Hash ? parsed.get('values') : undefined;
  if (!(parsed instanceof Hash && values instanceof Hash)) throw refusal("have no hash of 'values'");
  if (parsed.get('name') !== node) throw refusal('name another node');
  return values;
}

type WithFacts = Pick<SiteNode, 'name' | 'facts'>;

export const factsOf = ({ name, facts }: WithFacts): Hash => (facts instanceof Hash ? facts : readFacts(name, facts));

/** The facts as an agent would send them. */
export const factsDocumentOf = ({ name, facts }: WithFacts): string | undefined =>
  facts instanceof Hash ? toJson(Hash.of({ name, values: facts })) : facts;
