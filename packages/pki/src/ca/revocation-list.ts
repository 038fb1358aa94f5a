import type { KeyObject, X509Certificate } from 'node:crypto';
import { childrenOf, fromPem, readDer, Tag, toPem, writeDer } from '../index.ts';
import { BACKDATE_MS, DAY_MS, keyIdentifierOf, normalizeSerial, subjectOf } from '../certificate.ts';
import { algorithmOf, readTime, sequence, signed, writeTime } from '../signing.ts';

// The X.509 library takes time quadratic in a list's length, and fleets revoke tens of thousands of certificates.

/** Long, because a Puppet 7 agent fetches the list once and stops working when its copy expires. */
export const CRL_LIFETIME_MS = 5 * 365 * DAY_MS;

const LABEL = 'X509 CRL';

export interface Revocation {
  readonly serial: string;
  readonly revokedAt: number;
}

export interface RevocationList {
  readonly pem: string;
  readonly issuer: Buffer;
  readonly issuedAt: number;
  readonly expiresAt: number;
  readonly number: bigint;
  readonly revocations: readonly Revocation[];
}

const encoded = (hex: string): Buffer => Buffer.from(hex, 'hex');
const NUMBER_OID = '0603551d14';
const AUTHORITY_KEY_OID = '0603551d23';

const extension = (oid: string, value: Buffer): Buffer => sequence(encoded(oid), writeDer(Tag.octetString, [value]));

function writeInteger(hex: string): Buffer {
  const padded = hex.length % 2 === 1 ? `0${hex}` : /^[0-7]/.test(hex) ? hex : `00${hex}`;
  return writeDer(Tag.integer, [encoded(padded)]);
}

export function signRevocationList(
  { certificate, key }: { certificate: X509Certificate; key: KeyObject },
  { issuedAt, number, revocations }: Pick<RevocationList, 'issuedAt' | 'number' | 'revocations'>,
): string {
  const entries = revocations.map(({ serial, revokedAt }) => sequence(writeInteger(serial), writeTime(revokedAt)));
  const keyIdentifier = keyIdentifierOf(certificate);
  const extensions = sequence(
    ...(keyIdentifier ? [extension(AUTHORITY_KEY_OID, sequence(writeDer(0x80, [keyIdentifier])))] : []),
    extension(NUMBER_OID, writeInteger(number.toString(16))),
  );
  const body = sequence(
    writeInteger('1'),
    algorithmOf(key),
    subjectOf(certificate).bytes,
    writeTime(issuedAt - BACKDATE_MS),
    writeTime(issuedAt + CRL_LIFETIME_MS),
    ...(entries.length > 0 ? [writeDer(Tag.sequence, entries)] : []),
    writeDer(Tag.context0, [extensions]),
  );
  return toPem(LABEL, signed(body, key));
}

function readRevocationList(der: Buffer): RevocationList {
  const fields = childrenOf(childrenOf(readDer(der)[0])[0]).filter(({ tag }) => tag !== Tag.integer);
  const [, issuer, entries] = fields.filter(({ tag }) => tag === Tag.sequence);
  const [from = 0, until = Infinity] = fields
    .filter(({ tag }) => tag === Tag.utcTime || tag === Tag.generalizedTime)
    .map(readTime);
  const extensions = childrenOf(childrenOf(fields.find(({ tag }) => tag === Tag.context0))[0]).map(childrenOf);
  const [number] = childrenOf(extensions.find(([oid]) => oid?.bytes.toString('hex') === NUMBER_OID)?.at(-1));
  return {
    pem: toPem(LABEL, der),
    issuer: issuer!.bytes,
    issuedAt: from + BACKDATE_MS,
    expiresAt: until,
    number: BigInt(`0x${number?.content.toString('hex') ?? 0}`),
    revocations: childrenOf(entries)
      .map(childrenOf)
      .map(([serial, time]) => ({
        serial: normalizeSerial(serial!.content.toString('hex')),
        revokedAt: readTime(time!),
      })),
  };
}

/** A CA that is not a root hands out its own list together with those of the CAs above it. */
export function splitRevocationLists(
  pem: string,
  issuer: X509Certificate,
): { own: RevocationList | undefined; others: string } {
  const lists = fromPem(LABEL, pem).map(readRevocationList);
  const own = lists.find((list) => list.issuer.equals(subjectOf(issuer).bytes));
  return { own, others: lists.flatMap((list) => (list === own ? [] : list.pem)).join('') };
}
