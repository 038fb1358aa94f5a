import { trustedFacts } from '@bunraku/compiler';
import { Hash, parseJson, Source, toJson, type Value } from '@bunraku/values';
import type { SiteNode } from './node.ts';

const parsed = (json: string): Value => parseJson(new Source(undefined, json));

/** The node's `$trusted`. */
export function trustedOf({ name, extensions, external, claimedTrust }: SiteNode): Hash {
  if (claimedTrust !== undefined) return parsed(claimedTrust) as Hash;
  const trusted = trustedFacts(name, extensions ? 'remote' : 'local', Hash.of(extensions ?? {}));
  return external === undefined ? trusted : trusted.set('external', parsed(external) ?? Hash.EMPTY);
}

/** Its JSON, where a certificate or a server's client vouches for it. */
export const trustedJsonOf = (node: SiteNode): string | undefined =>
  node.extensions || node.claimedTrust !== undefined ? toJson(trustedOf(node)) : undefined;
