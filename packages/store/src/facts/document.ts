import { DiagnosticError, Hash, parseJson, problem, Source, type Value } from '@bunraku/values';

export const badFacts = (node: string, reason: string): DiagnosticError =>
  problem('bad-facts', `The facts sent for ${node} ${reason}`);

/** The facts document that `node` sent, `{ name, values }`. Throws `bad-facts` for anything else. */
export function readFactsDocument(node: string, text: string, options?: Parameters<typeof parseJson>[1]): Hash {
  let parsed: Value;
  try {
    parsed = parseJson(new Source(undefined, text), options);
  } catch (error) {
    throw error instanceof DiagnosticError ? badFacts(node, `are not JSON: ${error.message}`) : error;
  }
  if (!(parsed instanceof Hash && parsed.get('values') instanceof Hash))
    throw badFacts(node, "have no hash of 'values'");
  if (parsed.get('name') !== node) throw badFacts(node, 'name another node');
  return parsed;
}
