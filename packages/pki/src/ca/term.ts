/** A CA gets a new term under the same name and key, so that everything it has signed stays valid. */
import { X509Certificate } from 'node:crypto';
import { BACKDATE_MS, commonNameOf, DAY_MS, expiryOf, Oid } from '../certificate.ts';
import { childrenOf, decodeOid, fromPem, readDer, Tag, writeDer } from '../der.ts';
import { algorithmOf, sequence, signed, writeTime } from '../signing.ts';
import type { Issuer } from './x509.ts';

export const AUTHORITY_LIFETIME_MS = 15 * 365 * DAY_MS;
/** Long, since a machine that is off until its copy expires can no longer fetch the next. */
const EXTEND_WITHIN_MS = 3 * 365 * DAY_MS;

/** The root that `puppetserver ca setup` makes. It signs nothing but the CA, and so stands for no one else's decision. */
const PUPPETS_OWN_ROOT = /^Puppet (\w+ )?Root CA\b/;

export interface Term {
  readonly endsAt: number;
  readonly nearsItsEnd: boolean;
  /** False if another organisation's CA signed it, whose limit is not ours to lift. */
  readonly isOurs: boolean;
}

export function termOf(bundle: string): Term {
  const [own, ...above] = fromPem('CERTIFICATE', bundle).map((der) => new X509Certificate(der));
  const endsAt = Math.min(...[own!, ...above].map(expiryOf));
  const isOurs =
    own!.verify(own!.publicKey) ||
    above.some((root) => PUPPETS_OWN_ROOT.test(commonNameOf(root)) && own!.verify(root.publicKey));
  return { endsAt, nearsItsEnd: endsAt - Date.now() < EXTEND_WITHIN_MS, isOurs };
}

/** Self-signed. The serial number stays, since certificates from old versions of Puppet name their CA by it. */
export function withNewTerm({ certificate, key }: Issuer): X509Certificate {
  const fields = childrenOf(childrenOf(readDer(certificate.raw)[0])[0]);
  const [version, serial, , , , subject, publicKey] = fields.map(({ bytes }) => bytes);
  const extensions = childrenOf(childrenOf(fields.find(({ tag }) => tag === Tag.context3))[0])
    .filter((extension) => decodeOid(childrenOf(extension)[0]!.content) !== Oid.authorityKeyIdentifier)
    .map(({ bytes }) => bytes);
  const validity = sequence(
    writeTime(Math.min(Date.parse(certificate.validFrom), Date.now() - BACKDATE_MS)),
    writeTime(Date.now() + AUTHORITY_LIFETIME_MS),
  );
  const body = sequence(
    version!,
    serial!,
    algorithmOf(key),
    subject!,
    validity,
    subject!,
    publicKey!,
    writeDer(Tag.context3, [sequence(...extensions)]),
  );
  return new X509Certificate(signed(body, key));
}
