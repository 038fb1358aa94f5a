import { X509Certificate } from 'node:crypto';
import { extensionTexts, puppetExtensionsOf } from '@bunraku/pki';
import type { Store } from '@bunraku/store';
import { serverFactsOf, type SiteNode } from './node.ts';

/** What a server adds to a node, found in its store. `certname` is this machine's. */
export async function standingOf(
  name: string,
  store: Store,
  certname: string,
): Promise<Pick<SiteNode, 'extensions' | 'serverFacts'>> {
  const certificates = await store.certificates.ofName(name);
  const pem = certificates.find((each) => each.pem !== undefined && each.revokedAt === undefined)?.pem;
  const isServed = (await store.authority.crlVersion()) !== undefined;
  return {
    extensions: pem === undefined ? undefined : extensionTexts(puppetExtensionsOf(new X509Certificate(pem))),
    serverFacts: isServed ? serverFactsOf(certname) : {},
  };
}
