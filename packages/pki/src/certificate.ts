import type { X509Certificate } from 'node:crypto';
import { childrenOf, decodeOid, readDer, Tag, type DerElement } from './der.ts';
import { ADMINISTRATOR_OID, decodeText, describesNode, extensionName, grantsRights } from './extensions.ts';

export const DAY_MS = 86_400_000;
/** What is signed is dated this far back, for machines whose clocks are behind. */
export const BACKDATE_MS = DAY_MS;

export const Oid = {
  commonName: '2.5.4.3',
  subjectKeyIdentifier: '2.5.29.14',
  alternativeNames: '2.5.29.17',
  authorityKeyIdentifier: '2.5.29.35',
} as const;

export interface RawExtension {
  readonly oid: string;
  readonly value: Buffer;
}

/** One spelling of a hexadecimal serial number, whoever printed it. */
export const normalizeSerial = (hex: string): string => hex.toLowerCase().replace(/^(0x)?0*(?=.)/, '');

export const expiryOf = (certificate: X509Certificate): number => Date.parse(certificate.validTo);

function fieldsOf(certificate: X509Certificate): DerElement[] {
  const [signed] = childrenOf(readDer(certificate.raw)[0]);
  return childrenOf(signed).filter(({ tag }) => tag !== Tag.context0);
}

/** The encoded subject, which what the certificate signs must repeat byte for byte as its issuer. */
export const subjectOf = (certificate: X509Certificate): DerElement => fieldsOf(certificate)[4]!;

export function commonNameOf(certificate: X509Certificate): string {
  const attributes = childrenOf(subjectOf(certificate)).flatMap(childrenOf).map(childrenOf);
  const found = attributes.findLast(([type]) => decodeOid(type!.content) === Oid.commonName);
  return found?.[1]?.content.toString() ?? '';
}

export function extensionsOf(certificate: X509Certificate): RawExtension[] {
  const [list] = childrenOf(fieldsOf(certificate).find(({ tag }) => tag === Tag.context3));
  return childrenOf(list)
    .map(childrenOf)
    .map((parts) => ({ oid: decodeOid(parts[0]!.content), value: parts.at(-1)!.content }));
}

export const puppetExtensionsOf = (certificate: X509Certificate): RawExtension[] =>
  extensionsOf(certificate).filter(({ oid }) => describesNode(oid) || grantsRights(oid));

export function keyIdentifierOf(certificate: X509Certificate): Buffer | undefined {
  const extension = extensionsOf(certificate).find(({ oid }) => oid === Oid.subjectKeyIdentifier);
  return extension && readDer(extension.value)[0]?.content;
}

export const marksAdministrator = ({ oid, value }: RawExtension): boolean =>
  oid === ADMINISTRATOR_OID && decodeText(value) === 'true';

/** Its DNS names and IP addresses. */
export function alternativeNamesOf(certificate: X509Certificate): string[] {
  const entries = certificate.subjectAltName?.split(', ') ?? [];
  return entries.flatMap((entry) => /^(?:DNS|IP Address):(.*)$/.exec(entry)?.[1] ?? []);
}

/** As in `$trusted['extensions']`. */
export const extensionTexts = (extensions: readonly RawExtension[]): Record<string, string> =>
  Object.fromEntries(extensions.map(({ oid, value }) => [extensionName(oid), decodeText(value)]));
