import { trustedFacts } from '@bunraku/compiler';
import { Hash, toJson } from '@bunraku/values';
import type { SiteNode } from './node.ts';

/** The JSON of the node's `$trusted`, where a certificate vouches for it. */
export const trustedJsonOf = ({ name, extensions }: SiteNode): string | undefined =>
  extensions && toJson(trustedFacts(name, 'remote', Hash.of(extensions)));
