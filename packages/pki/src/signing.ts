// The pieces of DER that certificates and revocation lists share.
import { sign, type KeyObject } from 'node:crypto';
import { Tag, writeDer, type DerElement } from './der.ts';

const SHA256_WITH_RSA = '300d06092a864886f70d01010b0500';
const SHA256_WITH_ECDSA = '300a06082a8648ce3d040302';

export const sequence = (...parts: Buffer[]): Buffer => writeDer(Tag.sequence, parts);

export function writeTime(time: number): Buffer {
  const text = new Date(time).toISOString().replaceAll(/[-T:]|\.\d+/g, '');
  return text < '2050'
    ? writeDer(Tag.utcTime, [Buffer.from(text.slice(2))])
    : writeDer(Tag.generalizedTime, [Buffer.from(text)]);
}

export function readTime({ tag, content }: DerElement): number {
  const text = content.toString();
  const full = tag === Tag.generalizedTime ? text : `${text < '50' ? 20 : 19}${text}`;
  return Date.parse(full.replace(/^(....)(..)(..)(..)(..)(..)/, '$1-$2-$3T$4:$5:$6'));
}

export const algorithmOf = (key: KeyObject): Buffer =>
  Buffer.from(key.asymmetricKeyType === 'ec' ? SHA256_WITH_ECDSA : SHA256_WITH_RSA, 'hex');

/** `body`, followed by its signature. */
export const signed = (body: Buffer, key: KeyObject): Buffer =>
  sequence(body, algorithmOf(key), writeDer(Tag.bitString, [Uint8Array.of(0), sign('sha256', body, key)]));
