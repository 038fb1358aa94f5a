import { readFactsDocument } from '@bunraku/store/light';
import { Hash, toJson } from '@bunraku/values';
import type { SiteNode } from '../node.ts';

/** The values in the facts document that `node` sent. */
function readFacts(node: string, document: string | undefined): Hash {
  if (document === undefined) return Hash.EMPTY;
  return readFactsDocument(node, document, { copyStrings: true }).get('values') as Hash;
}

type WithFacts = Pick<SiteNode, 'name' | 'facts'>;

export const factsOf = ({ name, facts }: WithFacts): Hash => (facts instanceof Hash ? facts : readFacts(name, facts));

/** The facts as an agent would send them. */
export const factsDocumentOf = ({ name, facts }: WithFacts): string | undefined =>
  facts instanceof Hash ? toJson(Hash.of({ name, values: facts })) : facts;
