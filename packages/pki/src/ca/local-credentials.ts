// Credentials that are made on the CA's own machine, key and all, without a request.
import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import { isIP } from 'node:net';
import type { SecureContextOptions } from 'node:tls';
import {
  ADMINISTRATOR_OID,
  encodeText,
  generatePrivateKey,
  privateKeyToPem,
  publicKeyOf,
  type KeyKind,
  type SslDirectory,
} from '../index.ts';
import type { CertificateAuthority } from './authority.ts';
import {
  DAY_MS,
  expiryOf,
  marksAdministrator,
  normalizeSerial,
  puppetExtensionsOf,
  BACKDATE_MS,
} from '../certificate.ts';
import type { Trust } from './trust.ts';

const RENEW_WITHIN_MS = 30 * DAY_MS;

interface Holder {
  readonly alternativeNames: readonly string[];
  readonly administrator: boolean;
}

function keyIn(files: SslDirectory): KeyObject | undefined {
  const pem = files.read('privateKey');
  return pem === undefined ? undefined : createPrivateKey(pem);
}

const kindOf = ({ asymmetricKeyDetails }: KeyObject): KeyKind =>
  asymmetricKeyDetails?.modulusLength ? { type: 'rsa', bits: asymmetricKeyDetails.modulusLength } : { type: 'ec' };

/** Files that are there already are kept under other names. */
async function certify(
  authority: CertificateAuthority,
  files: SslDirectory,
  key: KeyObject,
  holder: Holder,
): Promise<void> {
  // The key first: a certificate whose key could not be saved would hold the name for nothing.
  if (!keyIn(files)?.equals(key)) files.supersede('privateKey', privateKeyToPem(key));
  const certificate = await authority.issue({
    name: files.certname,
    publicKey: publicKeyOf(key),
    alternativeNames: holder.alternativeNames,
    extensions: holder.administrator ? [{ oid: ADMINISTRATOR_OID, value: encodeText('true') }] : [],
  });
  files.supersede('certificate', certificate.toString());
}

export async function generateCredentials(
  authority: CertificateAuthority,
  files: SslDirectory,
  holder: Holder & { readonly keyKind: KeyKind },
): Promise<void> {
  const record = await authority.record();
  await authority.checkFree(files.certname);
  await certify(authority, files, await generatePrivateKey(holder.keyKind), holder);
  if (files.read('authority') === undefined) files.write('authority', record.certificate);
}

function isFitToServe(certificate: X509Certificate, names: readonly string[]): boolean {
  const termMs = expiryOf(certificate) - Date.parse(certificate.validFrom) - BACKDATE_MS;
  return (
    expiryOf(certificate) - Date.now() > Math.min(RENEW_WITHIN_MS, termMs / 2) &&
    puppetExtensionsOf(certificate).some(marksAdministrator) &&
    names.every((name) => (isIP(name) ? certificate.checkIP(name) : certificate.checkHost(name)))
  );
}

/**
 * The server's own, issued if they are missing, revoked, foreign, near their end or short of a name. Other programs use
 * its key, so that stays; only a revoked one, which may have been stolen, gives way to another of its kind.
 */
export async function serverCredentials(
  authority: CertificateAuthority,
  trust: Trust,
  files: SslDirectory,
  names: readonly string[],
  newKey: KeyKind,
): Promise<SecureContextOptions> {
  const pem = files.read('certificate');
  const certificate = pem === undefined ? undefined : new X509Certificate(pem);
  const key = keyIn(files) ?? (await generatePrivateKey(newKey));
  const isOurs = certificate?.checkPrivateKey(key) === true && certificate.verify(trust.issuer.publicKey);
  const revoked = isOurs && trust.isRevoked(normalizeSerial(certificate.serialNumber));
  if (!isOurs || revoked || !isFitToServe(certificate, names)) {
    const holder = { alternativeNames: names, administrator: true };
    await certify(authority, files, revoked ? await generatePrivateKey(kindOf(key)) : key, holder);
  }
  files.supersede('authority', trust.bundle);
  files.write('crl', trust.crl.pem);
  return { ca: trust.bundle, cert: files.read('certificate'), key: files.read('privateKey') };
}
