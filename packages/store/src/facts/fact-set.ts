import { DiagnosticError, Hash, problem, toJson, type Value } from '@bunraku/values';
import { exactValue, queryable } from '../database/queryable.ts';
import { indexable } from '../database/schema.ts';
import { contentDigest } from '../database/shared-rows.ts';

export const TRUSTED = 'trusted';

export interface Fact {
  readonly name: string;
  readonly exactName: string | null;
  readonly position: number | null;
  readonly json: string;
  readonly digest: string;
}

export interface FactSet {
  /** The JSON of the document's fields other than `values`. */
  readonly envelope: string;
  readonly facts: readonly Fact[];
}

function factOf(given: string, json: string, position: number | null): Fact {
  const fits = indexable(given) === given;
  const exactName = fits ? null : JSON.stringify(given);
  const name = exactName === null ? given : `${indexable(given)} ${contentDigest(exactName)}`;
  return { name, exactName, position, json, digest: contentDigest(json) };
}

/** `trusted` is JSON. A fact of that name among the values is left out: a node does not vouch for itself. */
export function factSetOf(document: Hash, trusted: string | undefined): FactSet {
  const facts: Fact[] = [];
  (document.get('values') as Hash).forEach((value, name) => {
    if (name !== TRUSTED) facts.push(factOf(name as string, toJson(value), facts.length));
  });
  if (trusted !== undefined) facts.push(factOf(TRUSTED, trusted, null));
  const envelope = document.copy();
  envelope.delete('values');
  return { envelope: toJson(envelope), facts };
}

export const valueColumns = ({ json }: Fact): { value: string; exact: string | null } => {
  const value = queryable(json);
  return { value, exact: value === json ? null : json };
};

/** Takes the facts document that `node` sent, `{ name, values }`. Throws `bad-facts` for anything else. */
export function parseFacts(node: string, text: string, trusted: string | undefined): FactSet {
  const refusal = (reason: string): DiagnosticError => problem('bad-facts', `The facts sent for ${node} ${reason}`);
  let parsed: Value;
  try {
    parsed = exactValue(text);
  } catch (error) {
    throw error instanceof DiagnosticError ? refusal(`are not JSON: ${error.message}`) : error;
  }
  if (!(parsed instanceof Hash && parsed.get('values') instanceof Hash)) throw refusal("have no hash of 'values'");
  if (parsed.get('name') !== node) throw refusal('name another node');
  try {
    return factSetOf(parsed, trusted);
  } catch (error) {
    throw error instanceof DiagnosticError ? refusal(`cannot be kept: ${error.message}`) : error;
  }
}
