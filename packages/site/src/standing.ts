import { X509Certificate } from 'node:crypto';
import { extensionTexts, puppetExtensionsOf } from '@bunraku/pki';
import type { ReadableStore } from '@bunraku/store';
import { serverFactsOf, type SiteNode } from './node.ts';

type LastRun = Awaited<ReturnType<ReadableStore['nodes']['facts']>>;

/** The store lacks the certificate of a node that another CA signed, but has what it said at the node's last run. */
export async function extensionsOf(name: string, store: ReadableStore, last: LastRun): Promise<SiteNode['extensions']> {
  const certificates = await store.certificates.ofName(name);
  const pem = certificates.find((each) => each.pem !== undefined && each.revokedAt === undefined)?.pem;
  if (pem !== undefined) return extensionTexts(puppetExtensionsOf(new X509Certificate(pem)));
  const trusted = JSON.parse(last?.trusted ?? '{}') as { authenticated?: string } & Pick<SiteNode, 'extensions'>;
  return trusted.authenticated === 'remote' ? (trusted.extensions ?? {}) : undefined;
}

/** What a server adds to a node, found in its store. `certname` is this machine's. */
export async function standingOf(
  name: string,
  store: ReadableStore,
  last: LastRun,
  certname: string,
): Promise<Pick<SiteNode, 'extensions' | 'serverFacts'>> {
  const isServed = (await store.authority.crlVersion()) !== undefined;
  return {
    extensions: await extensionsOf(name, store, last),
    serverFacts: isServed ? serverFactsOf(last?.producer ?? certname) : {},
  };
}
