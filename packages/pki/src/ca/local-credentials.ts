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

/** Files that are there already are kept under other names. */
async function certify(
  authority: CertificateAuthority,
  files: SslDirectory,
  key: KeyObject,
  holder: Holder,
): Promise<void> {
  // The key first: a certificate whose key could not be saved would hold the name for nothing.
  files.supersede('privateKey', privateKeyToPem(key));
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

/** The server's own, issued if they are missing, revoked, foreign, near their end or short of a name. */
export async function serverCredentials(
  authority: CertificateAuthority,
  trust: Trust,
  files: SslDirectory,
  names: readonly string[],
): Promise<SecureContextOptions> {
  const [certificatePem, keyPem] = [files.read('certificate'), files.read('privateKey')];
  const certificate = certificatePem === undefined ? undefined : new X509Certificate(certificatePem);
  const key = keyPem === undefined ? undefined : createPrivateKey(keyPem);
  const trusted =
    key &&
    certificate?.checkPrivateKey(key) &&
    certificate.verify(trust.issuer.publicKey) &&
    !trust.isRevoked(normalizeSerial(certificate.serialNumber));
  if (!trusted || !isFitToServe(certificate!, names)) {
    const holder = { alternativeNames: names, administrator: true };
    await certify(authority, files, await generatePrivateKey({ type: 'ec' }), holder);
  }
  files.supersede('authority', trust.bundle);
  files.write('crl', trust.crl.pem);
  return { ca: trust.bundle, cert: files.read('certificate'), key: files.read('privateKey') };
}
