import { DiagnosticError, toJson, type Hash } from '@bunraku/values';
import { queryable } from '../database/queryable.ts';
import { indexable } from '../database/schema.ts';
import { contentDigest } from '../database/shared-rows.ts';
import { badFacts, readFactsDocument } from './document.ts';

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
  const document = readFactsDocument(node, text);
  try {
    return factSetOf(document, trusted);
  } catch (error) {
    throw error instanceof DiagnosticError ? badFacts(node, `cannot be kept: ${error.message}`) : error;
  }
}
